using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using BenchmarkDotNet.Configs;
using BenchmarkDotNet.Exporters;
using BenchmarkDotNet.Loggers;
using BenchmarkDotNet.Running;

namespace Jitfarm;

/// <summary>A case is a benchmark method with one set of parameters. BenchmarkDotNet finds them.</summary>
internal static class Cases
{
    internal static void List(Assembly assembly)
    {
        foreach (Type type in ClassesOf(assembly))
        {
            try
            {
                foreach ((string name, _) in Of(type))
                {
                    Program.Answer("benchmark", type.ToString(), name);
                }
            }
            catch (Exception failure) when (failure is not OutOfMemoryException)
            {
                // The class stands for its cases. Running it fails in the same way, and gives the reason.
                Program.Answer("benchmark", type.ToString(), type.ToString());
            }
        }
        Program.Answer("listed");
    }

    internal static BenchmarkCase Find(Assembly assembly, string className, string name) =>
        Of(ClassesOf(assembly).First(type => type.ToString() == className)).Find(one => one.Name == name).Case ??
        throw new InvalidOperationException("its parameters are not the same in every process");

    private static IReadOnlyList<Type> ClassesOf(Assembly assembly) =>
        BenchmarkDotNet.Running.TypeFilter.GetTypesWithRunnableBenchmarks([], [assembly], NullLogger.Instance).runnable;

    /// <summary>A class may ask for several jobs, and jitfarm's own takes the place of them all.</summary>
    private static List<(string Name, BenchmarkCase Case)> Of(Type type)
    {
        Dictionary<MethodInfo, string> firstJobs = [];
        Dictionary<string, int> repeats = [];
        List<(string, BenchmarkCase)> named = [];
        foreach (BenchmarkCase one in BenchmarkConverter.TypeToBenchmarks(type, ManualConfig.CreateEmpty()).BenchmarksCases)
        {
            _ = firstJobs.TryAdd(one.Descriptor.WorkloadMethod, one.Job.DisplayInfo);
            if (firstJobs[one.Descriptor.WorkloadMethod] != one.Job.DisplayInfo)
            {
                continue;
            }
            string name = FullNameProvider.GetBenchmarkName(one).ReplaceLineEndings(" ").Replace('\t', ' ').Replace('\0', ' ');
            int repeat = repeats[name] = repeats.GetValueOrDefault(name) + 1;
            named.Add((repeat > 1 ? $"{name} #{repeat}" : name, one));
        }
        return named;
    }
}
