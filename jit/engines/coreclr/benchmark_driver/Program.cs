using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Reflection;
using BenchmarkDotNet.Running;

namespace Jitfarm;

/// <summary>
/// Runs the benchmarks of an assembly through the BenchmarkDotNet beside it.
/// <code>driver list ASSEMBLY
/// driver exercise ASSEMBLY CLASS NAME
/// driver time ASSEMBLY CLASS NAME NANOSECONDS</code>
/// NANOSECONDS is about what one call takes. ../benchmark_answer.h lists the answers.
/// </summary>
internal static class Program
{
    private const string AnswerPath = "/proc/self/fd/3";
    private static bool s_hasShim;

    internal static void Answer(params string[] fields)
    {
        string line = string.Join('\t', Array.ConvertAll(fields, field => field.ReplaceLineEndings(" ").Replace('\t', ' ')));
        if (s_hasShim)
        {
            Shim.Record(line);
            return;
        }
        using var file = new FileStream(AnswerPath, FileMode.Append, FileAccess.Write, FileShare.ReadWrite);
        file.Write(System.Text.Encoding.UTF8.GetBytes(line + "\n"));
    }

    internal static void Answer(string word, double number) => Answer(word, number.ToString("R", CultureInfo.InvariantCulture));

    private static void Main(string[] arguments)
    {
        s_hasShim = arguments[0] == "exercise";
        try
        {
            Run(arguments[0], Assembly.LoadFrom(arguments[1]), arguments[2..]);
        }
        catch (Exception failure)
        {
            Console.Error.WriteLine(failure);
            while (failure is TargetInvocationException or TypeInitializationException or AggregateException && failure.InnerException != null)
            {
                failure = failure.InnerException;
            }
            Answer("failure", $"it threw {failure.GetType().Name}: {failure.Message}");
        }
        Environment.Exit(0); // A benchmark may have left threads behind.
    }

    private static void Run(string verb, Assembly assembly, string[] arguments)
    {
        if (verb == "list")
        {
            if (assembly.GetCustomAttribute<DebuggableAttribute>() is { IsJITOptimizerDisabled: true })
            {
                Answer("debug");
            }
            Cases.List(assembly);
            return;
        }
        BenchmarkCase found = Cases.Find(assembly, arguments[0], arguments[1]);
        if (verb == "exercise")
        {
            Exercise.Run(found);
        }
        else
        {
            Timing.Run(found, double.Parse(arguments[2], CultureInfo.InvariantCulture));
        }
    }
}
