using System;
using System.ComponentModel;
using System.IO;
using System.Runtime.InteropServices;

namespace Jitfarm;

/// <summary>Takes turns with the other side's process, as jit/engines/common/benchmark.h describes.</summary>
internal sealed class Turns
{
    private const int GoAlone = -2;
    private const int MaskBytes = 1024;

    private readonly FileStream _own = Open("own-turns", FileAccess.Read);
    private readonly FileStream _other = Open("other-turns", FileAccess.Write);
    private readonly byte[] _allowed = new byte[MaskBytes];
    private int _awaited = 2;

    internal Turns() => Check(GetAffinity(0, MaskBytes, _allowed));

    /// <summary>Lets the other side run an iteration, and returns when it is this side's turn.</summary>
    internal void Pass()
    {
        if (_awaited == 0)
        {
            return;
        }
        _other.Write(BitConverter.GetBytes(Check(GetProcessor())));
        byte[] message = new byte[sizeof(int)];
        int processor = 0;
        for (int i = 0; i < _awaited && processor != GoAlone; i++)
        {
            _own.ReadExactly(message);
            processor = BitConverter.ToInt32(message);
        }
        _awaited = processor == GoAlone ? 0 : 1;
        if (processor >= 0)
        {
            MoveTo(processor);
        }
    }

    /// <summary>It does not stay bound there, since threads that the benchmark starts would be bound too.</summary>
    private void MoveTo(int processor)
    {
        byte[] one = new byte[MaskBytes];
        one[processor / 8] = (byte)(_allowed[processor / 8] & (1 << (processor % 8)));
        if (one[processor / 8] != 0)
        {
            Check(SetAffinity(0, MaskBytes, one));
            Check(SetAffinity(0, MaskBytes, _allowed));
        }
    }

    /// <summary>The program runs in out/app.</summary>
    private static FileStream Open(string name, FileAccess access) =>
        new(Path.Combine(AppContext.BaseDirectory, "../../in", name), FileMode.Open, access, FileShare.ReadWrite, bufferSize: 0);

    private static int Check(int result) => result >= 0 ? result : throw new Win32Exception(Marshal.GetLastPInvokeError());

    [DllImport("libc", EntryPoint = "sched_getcpu", SetLastError = true)]
    private static extern int GetProcessor();

    [DllImport("libc", EntryPoint = "sched_getaffinity", SetLastError = true)]
    private static extern int GetAffinity(int thread, nint bytes, [Out] byte[] mask);

    [DllImport("libc", EntryPoint = "sched_setaffinity", SetLastError = true)]
    private static extern int SetAffinity(int thread, nint bytes, byte[] mask);
}
