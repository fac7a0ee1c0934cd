"""A program that reaches Tier1 within a second or two, or fails as its arguments say."""

SMALL_WORKLOAD = r"""
using System;
using System.Diagnostics;
using System.IO;
using System.Runtime;
using System.Runtime.CompilerServices;
using System.Threading;
using static System.Runtime.CompilerServices.MethodImplOptions;

public sealed class Cat { }
public sealed class Dog { }

public static class Small
{
#if NEW
    [MethodImpl(NoInlining)] static Func<int, int> Added() => n => n * 7;
    [MethodImpl(NoInlining)] static object Pet() => new Dog();
#else
    [MethodImpl(NoInlining)] static object Pet() => new Cat();
#endif
    [MethodImpl(NoInlining)] static Func<int, int> Kept() => n => n + 1;
    [MethodImpl(NoInlining)] static int Bump(ref int n) => ++n;
    [MethodImpl(NoInlining)] static int Bump(ref short n) => ++n;
    [MethodImpl(NoInlining)] static int Size<T>() => Unsafe.SizeOf<T>();

    [MethodImpl(NoInlining)]
    static int SmallArray(int n)
    {
        int[] three = { n, n + 1, n + 2 };
        return three[0] + three[1] + three[2];
    }

    [MethodImpl(NoInlining)]
    static int Checks(int a, int b)
    {
        if (a < 0) { Bump(ref b); Console.Write(b); return 3; }
        if (b < 0) { Size<long>(); Console.Write(b); return 3; }
        return a + b;
    }

    static long TwoLoops(int count)
    {
        long sum = 0;
        for (int i = 0; i < count; i++) sum += i;
        if (count % 2 == 0) for (int i = 0; i < 999_999; i++) sum ^= i;
        return sum;
    }

    static int Fail(string how)
    {
        Console.WriteLine("last words");
        if (how == "throw") throw new InvalidOperationException("it broke");
        if (how == "hang") Thread.Sleep(Timeout.Infinite);
        return how == "exit" ? 3 : 0;
    }

    static void Look(string[] arguments)
    {
        File.AppendAllText("data/words.txt", "written");
        var child = Process.Start(new ProcessStartInfo("env") { RedirectStandardOutput = true });
        throw new Exception(string.Join("|", arguments[1], File.ReadAllText("data/words.txt"),
            AppContext.GetData("Colour"), child.StandardOutput.ReadToEnd().Contains("JitName"),
            Directory.Exists(arguments[2])));
    }

    static int Main(string[] arguments)
    {
        if (arguments.Length > 1) Look(arguments);
        if (arguments.Length > 0) return Fail(arguments[0]);
        long sum = TwoLoops(999_999) + TwoLoops(2);
        short narrow = 0;
        for (long quiet = 0, compiled = 0; quiet < 30; quiet++)
        {
            for (int i = 0; i < 50; i++)
            {
#if NEW
                sum += Added()(i);
#endif
                int wide = i;
                sum += SmallArray(i) + Checks(i, i) + Kept()(i) + Bump(ref wide) + Bump(ref narrow);
                sum += Size<byte>() + Size<Guid>() + (Pet() is null ? 1 : 0);
            }
            Thread.Sleep(15);
            if (JitInfo.GetCompiledMethodCount() != compiled)
                (quiet, compiled) = (0, JitInfo.GetCompiledMethodCount());
        }
        return sum == 0 ? 1 : 0;
    }
}
"""
