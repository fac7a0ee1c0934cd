// Small, ordinary benchmarks for verdicts.py. With SLOWED, those of the class Slowed do more work.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;
using BenchmarkDotNet.Attributes;
using BenchmarkDotNet.Running;

namespace Everyday;

public static class Program
{
    public static void Main(string[] arguments) => BenchmarkSwitcher.FromAssembly(typeof(Program).Assembly).Run(arguments);
}

public class Ordinary
{
    private int[] _numbers = [];
    private int[] _scratch = [];
    private string _text = "";
    private Dictionary<int, int> _table = [];

    [Params(16, 512)]
    public int Size { get; set; }

    [GlobalSetup]
    public void SetUp()
    {
        var random = new Random(1);
        _numbers = [.. Enumerable.Range(0, Size).Select(_ => random.Next(100_000))];
        _scratch = new int[Size];
        _text = string.Join(' ', _numbers);
        _table = _numbers.Distinct().ToDictionary(number => number);
    }

    [Benchmark]
    public int Sum()
    {
        int sum = 0;
        foreach (int number in _numbers)
        {
            sum += number;
        }
        return sum;
    }

    [Benchmark]
    public void Sort()
    {
        _numbers.CopyTo(_scratch, 0);
        Array.Sort(_scratch);
    }

    [Benchmark]
    public int LookUp() => _numbers.Count(_table.ContainsKey);

    [Benchmark]
    public int Filter() => _numbers.Where(number => number % 3 == 0).Select(number => number / 3).Sum();

    [Benchmark]
    public int Distinct() => new HashSet<int>(_numbers).Count;

    [Benchmark]
    public int Search() => Array.IndexOf(_numbers, -1);

    [Benchmark]
    public string[] Split() => _text.Split(' ');

    [Benchmark]
    public string Replace() => _text.Replace(' ', ',');

    [Benchmark]
    public byte[] Encode() => Encoding.UTF8.GetBytes(_text);

    [Benchmark]
    public int Hash() => _text.GetHashCode(StringComparison.Ordinal);

    [Benchmark]
    public string Format() => Size.ToString("N2", CultureInfo.InvariantCulture);

    [Benchmark]
    public int Window()
    {
        int[] three = [_numbers[0], _numbers[1], Size];
        return three[0] + three[1] + three[2];
    }
}

public class Slowed
{
    private readonly Dictionary<int, int> _table = Enumerable.Range(0, 256).ToDictionary(number => number * 7);
    private int _count;

    [Params(2, 5, 10)]
    public int Percent { get; set; }

    [GlobalSetup]
#if SLOWED
    public void SetUp() => _count = 1000 + (10 * Percent);
#else
    public void SetUp() => _count = 1000;
#endif

    [Benchmark]
    public int LookUp()
    {
        int sum = 0;
        for (int i = 0; i < _count; i++)
        {
            sum += _table[(i & 255) * 7];
        }
        return sum;
    }
}
