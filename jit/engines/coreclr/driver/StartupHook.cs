using System;
using System.Reflection;

/// <summary>The runtime calls this before a workload's Main, if two builds of it are compared.</summary>
internal static class StartupHook
{
    internal static void Initialize() => AppDomain.CurrentDomain.ProcessExit += NameHandles;

    private static void NameHandles(object? sender, EventArgs arguments)
    {
        Jitfarm.Shim.Stop();
        foreach (Assembly assembly in AppDomain.CurrentDomain.GetAssemblies())
        {
            if (!assembly.IsDynamic && assembly.Location.StartsWith(AppContext.BaseDirectory, StringComparison.Ordinal))
            {
                Jitfarm.HandleNames.Record(assembly.ManifestModule);
            }
        }
    }
}
