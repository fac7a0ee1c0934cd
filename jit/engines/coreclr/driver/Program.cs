using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Jitfarm;

/// <summary>
/// Has the runtime compile methods of an assembly without running them. It uses only the core
/// library, since any other assembly may be the one under test.
/// <code>driver ASSEMBLY ROW FORM                 one instantiation of one method
/// driver ASSEMBLY --list FILE [--names]    the methods in a file</code>
/// A line of the file is "ROW IL_HASH FIRST_FORM JITS", where JITS is for the first form alone.
/// </summary>
internal static class Program
{
    private const int MethodTable = 0x06000000;
    private const uint BothJits = 3;

    private static void Main(string[] arguments)
    {
        Module module = Load(arguments[0]).ManifestModule;
        if (arguments[1] != "--list")
        {
            Prepare(Instantiations.Of(module.ResolveMethod(MethodTable + (int)Number(arguments[1]))!)[(int)Number(arguments[2])]);
            return;
        }
        foreach (string line in File.ReadAllLines(arguments[2]))
        {
            string[] words = line.Split(' ');
            PrepareForms(module, (int)Number(words[0]), Number(words[1]), (int)Number(words[2]), Number(words[3]));
        }
        Shim.Stop();
        if (arguments.Length > 3)
        {
            HandleNames.Record(module);
        }
        Shim.Record("finished");
    }

    private static uint Number(string word) => uint.Parse(word, CultureInfo.InvariantCulture);

    private static Assembly Load(string path)
    {
        Assembly core = typeof(object).Assembly;
        return Path.GetFileName(path) == core.ManifestModule.ScopeName ? core : Assembly.LoadFrom(path);
    }

    private static void PrepareForms(Module module, int row, uint ilHash, int firstForm, uint firstJits)
    {
        string number = row.ToString(CultureInfo.InvariantCulture);
        Shim.Record("method " + number + " ");
        List<MethodBase> forms;
        try
        {
            MethodBase method = module.ResolveMethod(MethodTable + row)!;
            Shim.Record("method " + number + " " + method);
            forms = Instantiations.Of(method);
        }
        catch (Exception failure)
        {
            Shim.Record("done " + failure.Message);
            return;
        }
        if (forms.Count == 0)
        {
            Shim.Record("done none of the types that --pmi tries fits its constraints");
        }
        for (int form = firstForm; form < forms.Count; form++)
        {
            Shim.Record("form " + form.ToString(CultureInfo.InvariantCulture) + " " + Instantiations.Describe(forms[form]));
            Shim.Record("done " + TryToPrepare(forms[form], ilHash, form == firstForm ? firstJits : BothJits));
        }
    }

    /// <summary>Returns why the runtime refused, or an empty string.</summary>
    private static string TryToPrepare(MethodBase method, uint ilHash, uint jits)
    {
        try
        {
            Shim.Expect(ilHash, jits);
            Prepare(method);
            return "";
        }
        catch (InvalidProgramException)
        {
            return ""; // The shim refuses every method that it expects. Its records say more.
        }
        catch (Exception failure)
        {
            return failure.Message;
        }
        finally
        {
            Shim.Expect(0, 0);
        }
    }

    private static void Prepare(MethodBase method)
    {
        List<Type> types = Instantiations.ArgumentsOf(method);
        RuntimeTypeHandle[] handles = new RuntimeTypeHandle[types.Count];
        for (int i = 0; i < handles.Length; i++)
        {
            handles[i] = types[i].TypeHandle;
        }
        // From .NET 9 on, PrepareMethod passes over a virtual method that has no entry point yet.
        _ = method.MethodHandle.GetFunctionPointer();
        RuntimeHelpers.PrepareMethod(method.MethodHandle, handles.Length > 0 ? handles : null);
    }
}
