using System;
using System.Collections.Generic;
using System.Numerics;
using System.Reflection;

namespace Jitfarm;

/// <summary>The forms in which a generic method, or a method of a generic type, is compiled.</summary>
internal static class Instantiations
{
    private const int MostTries = 48;

    /// <summary>Each gives one form, with that type for every parameter that takes it.</summary>
    private static readonly Type[] Tried =
    [
        typeof(object), typeof(byte), typeof(short), typeof(int), typeof(long), typeof(double),
        typeof(Vector<float>), typeof(int?),
    ];

    /// <summary>For a parameter that takes none of those.</summary>
    private static readonly Type[] Spare = [typeof(string), typeof(char), typeof(DayOfWeek)];

    private static Type? s_lastType;
    private static Type?[] s_lastForms = [];

    internal static List<MethodBase> Of(MethodBase method)
    {
        if (!method.ContainsGenericParameters)
        {
            return [method];
        }
        List<MethodBase> forms = [];
        List<string> seen = [];
        Type?[] owners = FormsOfType(method.DeclaringType);
        for (int i = 0; i < Tried.Length; i++)
        {
            MethodBase? form = method.DeclaringType is not { IsGenericTypeDefinition: true } ? method
                : owners[i] is { } owner ? MethodBase.GetMethodFromHandle(method.MethodHandle, owner.TypeHandle)
                : null;
            if (form is MethodInfo { IsGenericMethodDefinition: true } open)
            {
                form = Close(open.GetGenericArguments(), Tried[i], open.MakeGenericMethod);
            }
            if (form != null && !seen.Contains(Describe(form)))
            {
                seen.Add(Describe(form));
                forms.Add(form);
            }
        }
        return forms;
    }

    /// <summary>The type's arguments, and then the method's.</summary>
    internal static List<Type> ArgumentsOf(MethodBase method)
    {
        List<Type> types = [.. method.DeclaringType?.GetGenericArguments() ?? []];
        if (method.IsGenericMethod)
        {
            types.AddRange(method.GetGenericArguments());
        }
        return types;
    }

    /// <summary>Those arguments as .NET 9's JIT prints them, with commas between.</summary>
    internal static string Describe(MethodBase method) => string.Join(",", ArgumentsOf(method).ConvertAll(Describe));

    private static string Describe(Type type) =>
        !type.IsValueType ? "System.__Canon"
        : type == typeof(byte) ? "ubyte"
        : type == typeof(short) ? "short"
        : type == typeof(char) ? "ushort"
        : type == typeof(int) ? "int"
        : type == typeof(long) ? "long"
        : type == typeof(double) ? "double"
        : type == typeof(int?) ? "System.Nullable`1[int]"
        : type == typeof(Vector<float>) ? "System.Numerics.Vector`1[float]"
        : type.ToString();

    /// <summary>A type's methods come one after another, so the last type's forms are kept.</summary>
    private static Type?[] FormsOfType(Type? type)
    {
        if (type is { IsGenericTypeDefinition: true } && type != s_lastType)
        {
            s_lastForms = Array.ConvertAll(Tried, wanted => Close(type.GetGenericArguments(), wanted, type.MakeGenericType));
            s_lastType = type;
        }
        return s_lastForms;
    }

    /// <summary>Only the runtime can check every constraint, so this tries until it agrees.</summary>
    private static T? Close<T>(Type[] parameters, Type wanted, Func<Type[], T> make) where T : class
    {
        List<Type>[] choices = Array.ConvertAll(parameters, parameter => ChoicesFor(parameter, wanted));
        for (int attempt = 0; attempt < MostTries; attempt++)
        {
            Type[]? arguments = Choose(choices, attempt);
            if (arguments == null)
            {
                break;
            }
            try
            {
                return make(arguments);
            }
            catch (Exception failure) when (failure is ArgumentException or TypeLoadException)
            {
                // A constraint is not met, or the type cannot be laid out with these.
            }
        }
        return null;
    }

    /// <summary>The combination with this number, in which the last parameter varies fastest.</summary>
    private static Type[]? Choose(List<Type>[] choices, int number)
    {
        Type[] arguments = new Type[choices.Length];
        for (int i = choices.Length - 1; i >= 0; i--)
        {
            if (choices[i].Count == 0)
            {
                return null;
            }
            arguments[i] = choices[i][number % choices[i].Count];
            number /= choices[i].Count;
        }
        return number == 0 ? arguments : null;
    }

    private static List<Type> ChoicesFor(Type parameter, Type wanted)
    {
        Type[] constraints = parameter.GetGenericParameterConstraints();
        List<Type> choices = [];
        foreach (Type type in (Type[])[wanted, .. Tried, .. Spare, .. Array.ConvertAll(constraints, each => Fill(each, wanted))])
        {
            if (!type.ContainsGenericParameters && !choices.Contains(type) && MayFit(type, parameter, constraints))
            {
                choices.Add(type);
            }
        }
        return choices;
    }

    /// <summary>IList&lt;T&gt; gives IList&lt;int&gt;. It stays open if that is no type.</summary>
    private static Type Fill(Type type, Type wanted)
    {
        if (!type.ContainsGenericParameters || !type.IsGenericType)
        {
            return type.IsGenericParameter ? wanted : type;
        }
        Type definition = type.GetGenericTypeDefinition();
        Type[] arguments = Array.ConvertAll(type.GetGenericArguments(), argument => Fill(argument, wanted));
        // Most that would be refused are like INumber<T>, and an exception for each would be slow.
        if (Array.Exists(definition.GetGenericArguments(), parameter => parameter.GetGenericParameterConstraints().Length > 0))
        {
            return type;
        }
        try
        {
            return definition.MakeGenericType(arguments);
        }
        catch (ArgumentException)
        {
            return type;
        }
    }

    private static bool MayFit(Type type, Type parameter, Type[] constraints)
    {
        GenericParameterAttributes special = parameter.GenericParameterAttributes;
        if ((special.HasFlag(GenericParameterAttributes.ReferenceTypeConstraint) && type.IsValueType) ||
            (special.HasFlag(GenericParameterAttributes.NotNullableValueTypeConstraint) &&
                (!type.IsValueType || type == typeof(int?))))
        {
            return false;
        }
        return Array.TrueForAll(constraints, constraint => Meets(type, constraint));
    }

    /// <summary>Of a constraint such as INumber&lt;T&gt;, this checks only the interface's name.</summary>
    private static bool Meets(Type type, Type constraint) =>
        !constraint.ContainsGenericParameters ? constraint.IsAssignableFrom(type)
        : !constraint.IsInterface || constraint.HasSameMetadataDefinitionAs(type) || Array.Exists(type.GetInterfaces(), constraint.HasSameMetadataDefinitionAs);
}
