using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Jitfarm;

/// <summary>The calls into the shim; see shim/shim.h.</summary>
internal static unsafe class Shim
{
    private const string Library = "libjitfarm-shim.so";

    /// <summary>
    /// Has the next compile of this IL on this thread listed by the given JITs, a bit for each, and
    /// then refused. With no JITs, it takes that back.
    /// </summary>
    [DllImport(Library, EntryPoint = "jitfarm_expect")]
    internal static extern void Expect(uint ilHash, uint jits);

    /// <summary>From now on, no compile is recorded.</summary>
    [DllImport(Library, EntryPoint = "jitfarm_stop")]
    internal static extern void Stop();

    /// <summary>
    /// Adds one of these records:
    /// <code>
    /// method ROW SIGNATURE      the driver comes to a row of the assembly's table of methods
    /// form NUMBER ARGUMENTS     it prepares one instantiation of that method
    /// done REASON               that is over; the reason is empty unless the runtime refused
    /// finished                  no method is left
    /// name ADDRESS NAME         what the runtime keeps at an address
    /// literal MODULE TOKEN NAME a string that code loads by its token
    /// </code>
    /// </summary>
    internal static void Record(string text)
    {
        byte[] line = System.Text.Encoding.UTF8.GetBytes(text.Replace('\n', ' ').Replace('\0', ' ') + '\0');
        fixed (byte* start = line)
        {
            Record(start);
        }
    }

    /// <summary>A compile that has begun holds up any record, even an empty one.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static void WaitForCompiles()
    {
        byte end = 0;
        Record(&end);
    }

    internal static string Hex(IntPtr address) => ((ulong)address).ToString("x", null);

    [DllImport(Library, EntryPoint = "jitfarm_record")]
    private static extern void Record(byte* text);
}
