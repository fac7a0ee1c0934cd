using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Runtime;
using System.Threading;
using BenchmarkDotNet.Configs;
using BenchmarkDotNet.Diagnosers;
using BenchmarkDotNet.Engines;
using BenchmarkDotNet.EventProcessors;
using BenchmarkDotNet.Jobs;
using BenchmarkDotNet.Loggers;
using BenchmarkDotNet.Reports;
using BenchmarkDotNet.Running;
using BenchmarkDotNet.Toolchains.InProcess.Emit;
using RunMode = BenchmarkDotNet.Jobs.RunMode;

namespace Jitfarm;

/// <summary>Has BenchmarkDotNet measure one case in this process. Many short runs say more than a long one.</summary>
internal static class Timing
{
    private const double IterationNs = 5e6;
    private const int Iterations = 24;
    private const int WarmUps = 18;
    /// <summary>A method moves up two tiers, each after a pause and 30 calls.</summary>
    private const int WarmUpCalls = 105;
    /// <summary>A slow call gets fewer iterations, so that neither stage takes much longer than this.</summary>
    private const double StageNs = 2e9;
    private const int FewestIterations = 3;
    private const int Unrolled = 16;

    internal static void Run(BenchmarkCase found, double callNs)
    {
        Job job = JobFor(found, callNs);
        var listener = new Listener(job.Run.WarmupCount);
        ImmutableConfig config = ImmutableConfigBuilder.Create(ManualConfig.CreateEmpty().AddLogger(listener)
            .AddDiagnoser(MemoryDiagnoser.Default).AddEventProcessor(new Reporter())
            .WithOptions(ConfigOptions.DisableLogFile | ConfigOptions.DisableOptimizationsValidator));
        BenchmarkCase own = BenchmarkCase.Create(found.Descriptor, job, found.Parameters, config);
        _ = BenchmarkRunner.Run(new BenchmarkRunInfo([own], found.Descriptor.Type, config));
        Program.Answer("failure", "BenchmarkDotNet measured nothing: " + string.Join(" | ", listener.Errors.Take(3)));
    }

    private static Job JobFor(BenchmarkCase found, double callNs)
    {
        int calls = (int)Math.Clamp(IterationNs / callNs, 1, 1 << 28);
        int unrolled = calls < Unrolled * Unrolled ? 1 : Unrolled;
        // It has a count of its own if the author set one, or each iteration has a set-up method.
        if (found.Job.HasValue(RunMode.InvocationCountCharacteristic))
        {
            calls = (int)found.Job.Run.InvocationCount;
            unrolled = found.Job.HasValue(RunMode.UnrollFactorCharacteristic) ? found.Job.Run.UnrollFactor : 1;
        }
        int fitting = (int)Math.Clamp(StageNs / (callNs * calls), FewestIterations, WarmUpCalls);
        return Job.Default.WithToolchain(new InProcessEmitToolchain(TimeSpan.FromDays(1), logOutput: true))
            .WithEvaluateOverhead(false).WithUnrollFactor(unrolled).WithInvocationCount(calls - (calls % unrolled))
            .WithWarmupCount(Math.Min(fitting, Math.Max(WarmUps, WarmUpCalls / calls)))
            .WithIterationCount(Math.Min(fitting, Iterations));
    }

    /// <summary>It ends the process, since BenchmarkDotNet's summary would take as long as the rest.</summary>
    private sealed class Reporter : EventProcessor
    {
        public override void OnEndRunBenchmark(BenchmarkCase benchmarkCase, BenchmarkReport report)
        {
            Measurement[] measured = [.. report.AllMeasurements.Where(one => one.Is(IterationMode.Workload, IterationStage.Actual))];
            if (!report.Success || measured.Length == 0)
            {
                return;
            }
            foreach (Measurement one in measured)
            {
                Program.Answer("iteration", one.Nanoseconds / one.Operations);
            }
            Program.Answer("operations", benchmarkCase.Descriptor.OperationsPerInvoke);
            Program.Answer("allocated", ((long?)report.GcStats.GetBytesAllocatedPerOperation(benchmarkCase)) ?? -1);
            Environment.Exit(0);
        }
    }

    /// <summary>
    /// The runtime moves code up a tier only after a pause in compiling, and compiles in the background.
    /// Between warm-up iterations, this waits for that, so that the measured ones run the last tier.
    /// From then on, it gives the other side a turn between iterations.
    /// </summary>
    private sealed class Listener(int warmUps) : ILogger
    {
        private const int Pauses = 3;
        private const int QuietMs = 110;
        private const int LongestPauseMs = 2000;
        private readonly Turns _turns = new();
        private int _warmed;

        public string Id => nameof(Listener);
        public int Priority => 0;
        internal List<string> Errors { get; } = [];

        public void Write(LogKind logKind, string text) => WriteLine(logKind, text);

        public void WriteLine()
        {
        }

        public void Flush()
        {
        }

        public void WriteLine(LogKind logKind, string text)
        {
            if (logKind == LogKind.Error)
            {
                Errors.AddRange(text.Split('\n', StringSplitOptions.TrimEntries | StringSplitOptions.RemoveEmptyEntries)
                    .Where(line => !line.StartsWith("at ", StringComparison.Ordinal) && !line.Contains(nameof(System.Reflection.TargetInvocationException))));
            }
            else if (text.StartsWith("WorkloadWarmup", StringComparison.Ordinal))
            {
                if (_warmed++ % Math.Max(warmUps / Pauses, 1) == 0)
                {
                    WaitForTheJit();
                }
                if (_warmed == warmUps)
                {
                    _turns.Pass();
                }
            }
            else if (text.StartsWith("WorkloadActual", StringComparison.Ordinal))
            {
                _turns.Pass();
            }
        }

        private static void WaitForTheJit()
        {
            var waited = Stopwatch.StartNew();
            for (long count = -1; count != JitInfo.GetCompiledMethodCount() && waited.ElapsedMilliseconds < LongestPauseMs;)
            {
                count = JitInfo.GetCompiledMethodCount();
                Thread.Sleep(QuietMs);
            }
        }
    }
}
