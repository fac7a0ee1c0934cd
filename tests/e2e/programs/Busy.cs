// A threaded program for --workload: Busy.dll json|linq|regex. It works until the JIT is idle.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Runtime;
using System.Text;
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;

namespace Busy;

internal sealed record Order(int Id, string Name, decimal Price, DateTime Day, List<string> Tags);

internal static class Program
{
    private const int Threads = 3;
    private const int QuietRounds = 40;

    private static void Main(string[] arguments)
    {
        Func<int, int> work = arguments[0] switch { "json" => Json, "linq" => Linq, _ => Patterns };
        long total = 0;
        for (long quiet = 0, compiled = 0; quiet < QuietRounds; quiet++)
        {
            _ = Parallel.For(0, 4 * Threads, new ParallelOptions { MaxDegreeOfParallelism = Threads },
                seed => Interlocked.Add(ref total, work(seed)));
            Thread.Sleep(20);
            if (JitInfo.GetCompiledMethodCount() > compiled + 3)
            {
                (quiet, compiled) = (0, JitInfo.GetCompiledMethodCount());
            }
        }
        Console.WriteLine($"; Assembly listing for method Program:Output() (Tier1) {total}");
    }

    private static List<Order> Orders(int seed) =>
    [
        .. Enumerable.Range(seed, 12).Select(i => new Order(
            i, $"café <{i % 5}>", i * 1.5m, DateTime.UnixEpoch.AddDays(i), ["new", $"t{i % 3}"])),
    ];

    private static int Json(int seed)
    {
        string text = JsonSerializer.Serialize(Orders(seed));
        using JsonDocument document = JsonDocument.Parse(text);
        JsonNode node = JsonNode.Parse(text)!;
        node[0]!["Name"] = Guid.Empty.ToString();
        using var stream = new MemoryStream();
        JsonSerializer.SerializeAsync(stream, new Dictionary<string, double[]> { ["a"] = [seed / 3.0] }).Wait();
        return JsonSerializer.Deserialize<List<Order>>(node.ToJsonString())!.Count +
            JsonSerializer.Deserialize<Dictionary<string, double[]>>(stream.ToArray())!.Count +
            document.RootElement.EnumerateArray().Sum(order => order.GetProperty("Id").GetInt32());
    }

    private static int Linq(int seed)
    {
        List<Order> orders = Orders(seed);
        var totals = orders.GroupBy(order => order.Name)
            .Select(group => (group.Key, Price: group.Sum(order => order.Price), Last: group.Max(order => order.Day)))
            .OrderByDescending(group => group.Price).ThenBy(group => group.Key, StringComparer.Ordinal)
            .ToDictionary(group => group.Key);
        var pairs = orders.Join(orders, one => one.Id % 4, other => other.Id % 3, (one, other) => (one.Id, other.Price))
            .Distinct().Where(pair => pair.Price > 2).Skip(1).Take(20).ToArray();
        var tags = new SortedDictionary<string, double>(orders.SelectMany(order => order.Tags, (order, tag) => (order, tag))
            .ToLookup(pair => pair.tag, pair => (double)pair.order.Price).ToDictionary(group => group.Key, group => group.Average()));
        long[] days = [.. orders.Select(order => order.Day.Ticks).Reverse().Concat([0L]).Union([1L, 2L]).Except([2L]).Order()];
        var queue = new PriorityQueue<int, float>(orders.Zip(days, (order, day) => (order.Id, (float)day)));
        var counts = new ConcurrentDictionary<short, int>();
        foreach (Order[] chunk in orders.AsParallel().WithDegreeOfParallelism(2).Where(order => order.Id > 1).ToList().Chunk(3))
        {
            _ = counts.AddOrUpdate((short)chunk.Length, 1, (_, count) => count + 1);
        }
        return totals.Count + pairs.Length + string.Join(";", tags).Length + queue.Dequeue() + counts.Count;
    }

    private static int Patterns(int seed)
    {
        var log = new StringBuilder();
        foreach (Order order in Orders(seed))
        {
            _ = log.AppendLine(CultureInfo.InvariantCulture, $"{order.Day:O} user{order.Id}@example.org paid {order.Price:N2}");
        }
        RegexOptions[] kinds = [RegexOptions.None, RegexOptions.IgnoreCase, RegexOptions.NonBacktracking];
        var line = new Regex(@"^(?<day>\d{4}-\d\d-\d\d)\S* (?<who>\w+)@[a-z.]+ (?:paid|owes) (?<sum>[\d,.]+)$", kinds[seed % 3]);
        using var reader = new StringReader(Regex.Replace(log.ToString(), @"\bexample\b", match => match.Value + "s"));
        int count = 0;
        while (reader.ReadLine() is { } text)
        {
            GroupCollection groups = line.Match(text).Groups;
            count += DateTime.Parse(groups["day"].Value, CultureInfo.InvariantCulture).Day +
                (int)double.Parse(groups["sum"].Value, CultureInfo.InvariantCulture) + Regex.Split(text, @"\s+").Length;
        }
        return count;
    }
}
