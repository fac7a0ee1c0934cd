// The quickstart's workload. .NET 10 keeps the array on the stack, which only Tier1 code shows.
using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;

long total = 0;
for (var watch = Stopwatch.StartNew(); watch.ElapsedMilliseconds < 800;)
{
    total += Sums.OfThree(7);
}
Console.WriteLine(total);

internal static class Sums
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    internal static int OfThree(int first)
    {
        int[] three = [first, first + 1, first + 2];
        return three[0] + three[1] + three[2];
    }
}
