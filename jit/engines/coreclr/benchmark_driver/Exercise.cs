using System;
using System.Diagnostics;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;
using BenchmarkDotNet.Parameters;
using BenchmarkDotNet.Running;

namespace Jitfarm;

/// <summary>
/// Calls a case until the JIT has nothing more to do for it, to learn which code it runs. Nothing is
/// measured. BenchmarkDotNet's engine stays out, since its own methods would differ in every case.
/// </summary>
internal static class Exercise
{
    /// <summary>A method moves up two tiers, each after 30 calls and a pause of 100 ms.</summary>
    private const int QuietCalls = 70;
    private const int QuietMs = 400;
    /// <summary>The first pause is longer, and with tiering off nothing ever follows it.</summary>
    private const int FirstQuietMs = 3000;
    private const int BurstMs = 3;
    private const int RestMs = 10;
    private const int LongestMs = 15_000;

    private delegate Task? Caller(object target, object?[] arguments, IntPtr entry);

    internal static void Run(BenchmarkCase found)
    {
        Descriptor descriptor = found.Descriptor;
        object target = Activator.CreateInstance(descriptor.Type)!;
        foreach (ParameterInstance parameter in found.Parameters.Items.Where(one => !one.IsArgument))
        {
            const BindingFlags Any = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.FlattenHierarchy;
            descriptor.Type.GetProperty(parameter.Name, Any)?.SetValue(target, parameter.Value);
            descriptor.Type.GetField(parameter.Name, Any)?.SetValue(target, parameter.Value);
        }
        object?[] arguments = [.. found.Parameters.Items.Where(one => one.IsArgument).Select(one => one.Value)];
        Action work = Bind(descriptor.WorkloadMethod, target, arguments);
        Action before = Bind(descriptor.IterationSetupMethod, target, []);
        Action after = Bind(descriptor.IterationCleanupMethod, target, []);
        Bind(descriptor.GlobalSetupMethod, target, [])();

        Program.Answer("method", descriptor.WorkloadMethod.Name);
        Program.Answer("exercising");
        bool hasSettled = Repeat(before, work, after, out double callMs);
        Shim.Stop();
        Program.Answer("call", callMs * 1e6);
        Program.Answer(hasSettled ? "settled" : "unsettled");
        Bind(descriptor.GlobalCleanupMethod, target, [])();
        Program.Answer("finished");
    }

    /// <summary>It is optimised at once and calls little, so that next to nothing is compiled but the case's code.</summary>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private static bool Repeat(Action before, Action work, Action after, out double callMs)
    {
        long start = Environment.TickCount64;
        long promotedBefore = CompiledElsewhere();
        callMs = double.MaxValue;
        for (long compiled = -1, quietSince = start, calls = 0; Environment.TickCount64 - start < LongestMs;)
        {
            long burstStart = Stopwatch.GetTimestamp();
            long burstTicks;
            long callsBefore = calls;
            do
            {
                before();
                work();
                after();
                calls++;
                burstTicks = Stopwatch.GetTimestamp() - burstStart;
            } while (burstTicks * 1000 < BurstMs * Stopwatch.Frequency);
            double burstCallMs = 1000.0 * burstTicks / Stopwatch.Frequency / (calls - callsBefore);
            callMs = burstCallMs < callMs ? burstCallMs : callMs;
            Thread.Sleep(RestMs);
            Shim.WaitForCompiles();
            if (JitInfo.GetCompiledMethodCount() != compiled)
            {
                (compiled, quietSince, calls) = (JitInfo.GetCompiledMethodCount(), Environment.TickCount64, 0);
            }
            else if (calls >= QuietCalls && Environment.TickCount64 - quietSince >= (CompiledElsewhere() > promotedBefore ? QuietMs : FirstQuietMs))
            {
                return true;
            }
        }
        return false;
    }

    /// <summary>The runtime moves methods up a tier on a thread of its own.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static long CompiledElsewhere() => JitInfo.GetCompiledMethodCount() - JitInfo.GetCompiledMethodCount(currentThread: true);

    private static Action Bind(MethodInfo? method, object target, object?[] arguments)
    {
        if (method == null)
        {
            return () => { };
        }
        Caller call = MakeCaller(method, arguments);
        IntPtr entry = method.MethodHandle.GetFunctionPointer();
        return () => call(target, arguments, entry)?.Wait();
    }

    /// <summary>It calls through a pointer, so that the method is not inlined. It returns any task.</summary>
    private static Caller MakeCaller(MethodInfo method, object?[] arguments)
    {
        var caller = new DynamicMethod("Jitfarm.Call", typeof(Task), [typeof(object), typeof(object[]), typeof(IntPtr)]);
        ILGenerator il = caller.GetILGenerator();
        Type[] types = [.. method.GetParameters().Select(parameter => parameter.ParameterType)];
        if (!method.IsStatic)
        {
            il.Emit(OpCodes.Ldarg_0);
        }
        for (int i = 0; i < types.Length; i++)
        {
            il.Emit(OpCodes.Ldarg_1);
            il.Emit(OpCodes.Ldc_I4, i);
            il.Emit(OpCodes.Ldelem_Ref);
            EmitConversion(il, arguments[i], types[i].IsByRef ? types[i].GetElementType()! : types[i]);
            if (types[i].IsByRef)
            {
                EmitAddress(il, types[i].GetElementType()!);
            }
        }
        il.Emit(OpCodes.Ldarg_2);
        il.EmitCalli(OpCodes.Calli, method.IsStatic ? CallingConventions.Standard : CallingConventions.HasThis, method.ReturnType, types, null);
        EmitTask(il, method.ReturnType);
        il.Emit(OpCodes.Ret);
        return caller.CreateDelegate<Caller>();
    }

    /// <summary>An array or a string may stand for a span.</summary>
    private static void EmitConversion(ILGenerator il, object? value, Type type)
    {
        if (value == null || type.IsInstanceOfType(value))
        {
            il.Emit(OpCodes.Unbox_Any, type);
            return;
        }
        Type given = value.GetType();
        il.Emit(OpCodes.Unbox_Any, given);
        il.Emit(OpCodes.Call, type.GetMethods().Concat(given.GetMethods()).First(one =>
            one.Name == "op_Implicit" && one.ReturnType == type && one.GetParameters()[0].ParameterType == given));
    }

    private static void EmitAddress(ILGenerator il, Type type)
    {
        LocalBuilder local = il.DeclareLocal(type);
        il.Emit(OpCodes.Stloc, local);
        il.Emit(OpCodes.Ldloca, local);
    }

    private static void EmitTask(ILGenerator il, Type result)
    {
        if (result == typeof(ValueTask) || (result.IsGenericType && result.GetGenericTypeDefinition() == typeof(ValueTask<>)))
        {
            EmitAddress(il, result);
            il.Emit(OpCodes.Call, result.GetMethod(nameof(ValueTask.AsTask))!);
        }
        else if (!typeof(Task).IsAssignableFrom(result))
        {
            if (result != typeof(void))
            {
                il.Emit(OpCodes.Pop);
            }
            il.Emit(OpCodes.Ldnull);
        }
    }
}
