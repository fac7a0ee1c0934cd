// Benchmarks as people write them, and some that go wrong. With NEW, it is a later build of them.
using System;
using System.Collections.Generic;
using System.IO;
using System.Threading;
using System.Threading.Tasks;
using BenchmarkDotNet.Attributes;
using BenchmarkDotNet.Running;

namespace Suite;

public static class Program
{
    public static void Main(string[] arguments) => BenchmarkSwitcher.FromAssembly(typeof(Program).Assembly).Run(arguments);
}

public class Arrays
{
    private int _first;

    [GlobalSetup]
    public void SetUp() => _first = 3;

    [Benchmark]
    public int Small()
    {
        int[] three = [_first, _first + 1, _first + 2];
        return three[0] + three[1] + three[2];
    }
}

public class Shapes
{
    private int _total;

    [Params(2, 3)]
    public int Count { get; set; }

    [GlobalSetup]
    public void SetUp() => _total = File.Exists(Path.Combine(AppContext.BaseDirectory, "Benchmarks.dll")) ? Count : 0;

    [Benchmark]
    public int Divide() => 600 / _total;

    [Benchmark]
    [Arguments("=</code>|`x`")]
    public int Span(ReadOnlySpan<char> text) => text.Length + _total;
}

public class Waits
{
    private int _ready;

    [IterationSetup]
    public void SetUp() => _ready = 1;

    [Benchmark]
    public ValueTask<int> Once() => new(1 / _ready--);
}

public class Edits
{
#if NEW
    private readonly int _length = 64;
#else
    private readonly int _length = 8;

    [Benchmark]
    public int Removed() => _length;
#endif

    [Benchmark]
    public byte[] Allocates() => new byte[_length];
}

#if NEW
/// <summary>Both sides' processes use the file that DOTNET_SharedFile names.</summary>
public class Sharing
{
    private readonly string _path = Environment.GetEnvironmentVariable("DOTNET_SharedFile") ?? "";
    private FileStream? _held;

    [IterationSetup(Target = nameof(Signs))]
    public void Sign()
    {
        using var file = new StreamWriter(new FileStream(_path, FileMode.Append, FileAccess.Write, FileShare.ReadWrite));
        file.WriteLine(Environment.ProcessId);
    }

    [Benchmark]
    public int Signs() => _path.Length;

    [GlobalSetup(Target = nameof(Locks))]
    public void Lock() => _held = new FileStream(_path + ".lock", FileMode.Create, FileAccess.Write, FileShare.None);

    [Benchmark]
    public bool Locks() => _held!.CanWrite;
}
#endif

public class Faults
{
    private readonly int _forever = Timeout.Infinite;

    [Benchmark]
    public void Throws() => throw new InvalidOperationException($"it broke at {_forever}");

    [Benchmark]
    public void Hangs() => Thread.Sleep(_forever);

    [Benchmark]
    public void Exits() => Environment.Exit(6 - _forever);
}

public class Unlistable
{
    public static IEnumerable<int> Sizes => throw new FileNotFoundException("no sizes");

    [ParamsSource(nameof(Sizes))]
    public int Size { get; set; }

    [Benchmark]
    public int Get() => Size;
}
