using Microsoft.CodeAnalysis.Text;

namespace Lodegraph;

/// <param name="Occurrences">Four numbers for each: its start and end in UTF-16 units, its place in `Symbols`, and 1 for a definition.</param>
/// <param name="Overrides">What each member overrides or implements.</param>
record Document(string Path, string[] Symbols, int[] Occurrences, Dictionary<string, List<string>> Overrides);

sealed class DocumentBuilder(string path)
{
    readonly Dictionary<string, int> symbols = [];
    readonly HashSet<(TextSpan Span, int Symbol, bool IsDefinition)> occurrences = [];
    readonly Dictionary<string, List<string>> overrides = [];

    public void Add(TextSpan span, string? symbol, bool isDefinition = false)
    {
        if (symbol is null) return;
        symbols.TryAdd(symbol, symbols.Count);
        occurrences.Add((span, symbols[symbol], isDefinition));
    }

    public void Relate(string member, string overridden)
    {
        overrides.TryAdd(member, []);
        if (!overrides[member].Contains(overridden)) overrides[member].Add(overridden);
    }

    public Document Build() =>
        new(path, [.. symbols.Keys], [.. occurrences.SelectMany(each => new[] { each.Span.Start, each.Span.End, each.Symbol, each.IsDefinition ? 1 : 0 })], overrides);
}
