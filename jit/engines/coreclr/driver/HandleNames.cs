using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Jitfarm;

/// <summary>
/// A Release JIT prints only an address for a type or a string. This records the addresses of those
/// that a module names, so that two builds can be compared by what their code refers to.
/// </summary>
internal static class HandleNames
{
    private const int TypeReferences = 0x01000000;
    private const int TypeDefinitions = 0x02000000;
    private const int MethodDefinitions = 0x06000000;
    private const int MemberReferences = 0x0A000000;
    private const int TypeSpecifications = 0x1B000000;
    private const int MethodSpecifications = 0x2B000000;
    private const int Literals = 0x70000000;

    internal static void Record(Module module)
    {
        foreach (int table in (int[])[TypeReferences, TypeDefinitions, TypeSpecifications])
        {
            RecordTable(table, token => RecordType(module.ResolveType(token)));
        }
        foreach (int table in (int[])[MethodDefinitions, MemberReferences, MethodSpecifications])
        {
            RecordTable(table, token => RecordMethod(module.ResolveMember(token) as MethodBase));
        }
        RecordLiterals(module);
    }

    private static void RecordTable(int table, Action<int> record)
    {
        for (int token = table + 1; ; token++)
        {
            try
            {
                record(token);
            }
            catch (ArgumentOutOfRangeException)
            {
                return; // The table has no more rows.
            }
            catch (Exception)
            {
                // It cannot load, or needs type arguments. The report counts what has no name.
            }
        }
    }

    private static void Name(IntPtr address, string name) => Shim.Record("name " + Shim.Hex(address) + " " + name);

    /// <summary>For an object that the collector never moves, as those that code refers to.</summary>
    private static IntPtr AddressOf(object frozen) => Unsafe.As<object, IntPtr>(ref frozen);

    private static void RecordType(Type type)
    {
        Name(type.TypeHandle.Value, "Type " + type);
        Name(AddressOf(type), "typeof " + type);
        if (!type.ContainsGenericParameters && !type.IsByRefLike && !type.IsByRef && type != typeof(void))
        {
            Name(type.MakeArrayType().TypeHandle.Value, "Type " + type + "[]");
        }
    }

    private static void RecordMethod(MethodBase? method)
    {
        if (method == null || method.ContainsGenericParameters)
        {
            return;
        }
        string name = method.DeclaringType + ": " + method;
        Name(method.MethodHandle.Value, "Method " + name);
        if (method.IsAbstract)
        {
            return;
        }
        IntPtr entry = method.MethodHandle.GetFunctionPointer();
        Name(entry, "MethodEntry " + name);
        // On x64, an entry that starts with "jmp [rip+N]" has a cell through which callers go.
        const short IndirectJump = 0x25FF;
        const int JumpBytes = 6;
        if (RuntimeInformation.ProcessArchitecture == Architecture.X64 && Marshal.ReadInt16(entry) == IndirectJump)
        {
            Name(entry + JumpBytes + Marshal.ReadInt32(entry, sizeof(short)), "MethodEntry " + name);
        }
    }

    /// <summary>A literal's token is its offset in a heap, where it follows its size (ECMA-335, II.24.2.4).</summary>
    private static void RecordLiterals(Module module)
    {
        object? handle = module.GetType().GetField("m_pData", BindingFlags.Instance | BindingFlags.NonPublic)?.GetValue(module);
        for (int offset = 1; ReadLiteral(module, offset) is { } text;)
        {
            string name = "String \"" + Escape(text) + "\"";
            if (string.IsInterned(text) is { } loaded)
            {
                Name(AddressOf(loaded), name);
            }
            if (handle is IntPtr address)
            {
                Shim.Record("literal " + Shim.Hex(address) + " " + Shim.Hex(offset) + " " + name);
            }
            int bytes = (2 * text.Length) + 1;
            offset += bytes + (bytes < 0x80 ? 1 : bytes < 0x4000 ? 2 : 4);
        }
    }

    private static string? ReadLiteral(Module module, int offset)
    {
        try
        {
            return module.ResolveString(Literals + offset);
        }
        catch (Exception failure) when (failure is ArgumentException or BadImageFormatException)
        {
            return null; // The heap has no more.
        }
    }

    private static string Escape(string text)
    {
        System.Text.StringBuilder escaped = new();
        foreach (char unit in text)
        {
            _ = unit is < ' ' or > '~' or '\\' ? escaped.Append("\\u").Append(((int)unit).ToString("X4", null)) : escaped.Append(unit);
        }
        return escaped.ToString();
    }
}
