namespace Lodegraph;

/// <summary>
/// The properties of a project, and the expressions and conditions that use them. It knows the functions that projects
/// commonly choose sources and symbols by. Any other gives an empty text, and no variable of the environment is read.
/// </summary>
sealed class Properties(Folder folder, string projectFolder)
{
    /// <summary>A property that doubles itself would soon fill the memory.</summary>
    const int MaxLength = 100_000;
    const string Balanced = @"(?>[^()]+|(?<open>\()|(?<-open>\)))*(?(open)(?!))";

    static readonly Regex Reference = new($@"\$\((?<inner>{Balanced})\)");
    static readonly Regex Call = new($@"\G(?:\[[\w.]+\]::|\.)(?<name>\w+)(?:\((?<operands>{Balanced})\))?");
    static readonly Regex Quoted = new($@"'(?:\$\({Balanced}\)|[^'])*'|`[^`]*`|""[^""]*""");
    static readonly Regex Operand = new($@"\s*(?:{Quoted}|(?:\$\({Balanced}\)|[^,])+)");
    static readonly Regex Token = new($@"{Quoted}|(?:\$\({Balanced}\)|[\w.])+|[=!<>]=|\S");

    readonly Dictionary<string, string> values = new(StringComparer.OrdinalIgnoreCase);

    public string this[string name]
    {
        get => values.GetValueOrDefault(name, "");
        set => values[name] = value.Length <= MaxLength ? value.Trim() : "";
    }

    public bool Is(string name, string value) => Same(this[name], value);

    public static bool Same(string a, string b) => a.Equals(b, StringComparison.OrdinalIgnoreCase);

    public static string[] Split(string list) => list.Split(';', StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries);

    public string Expand(string text) => Reference.Replace(text, match => Evaluate(match.Groups["inner"].Value.Trim()));

    public bool Holds(string? condition) =>
        string.IsNullOrWhiteSpace(condition) || Either(new Queue<string>(Token.Matches(condition).Select(match => match.Value)));

    string Evaluate(string expression)
    {
        var name = Regex.Match(expression, @"^[\w-]*").Value;
        var value = this[name];
        for (var call = Call.Match(expression, name.Length); call.Success; call = call.NextMatch())
        {
            string[] operands = [.. Operand.Matches(call.Groups["operands"].Value).Select(each => ValueOf(each.Value.Trim()))];
            value = Apply(value, call.Groups["name"].Value.ToLowerInvariant(), operands)?.ToString() ?? "";
        }
        return value;
    }

    object? Apply(string value, string function, string[] operands) => (function, operands) switch
    {
        ("contains", [var part]) => value.Contains(part, StringComparison.Ordinal),
        ("startswith", [var part]) => value.StartsWith(part, StringComparison.Ordinal),
        ("endswith", [var part]) => value.EndsWith(part, StringComparison.Ordinal),
        ("equals", [var other]) => value == other,
        ("replace", [not "" and var old, var part]) => value.Replace(old, part),
        ("tolower" or "tolowerinvariant", []) => value.ToLowerInvariant(),
        ("toupper" or "toupperinvariant", []) => value.ToUpperInvariant(),
        ("trim", []) => value.Trim(),
        ("copy", [var text]) => text,
        ("isnullorempty" or "isnullorwhitespace", [var text]) => text == "",
        ("combine" or "normalizepath" or "getfullpath", _) => "/" + operands.Aggregate(projectFolder, Folder.Join),
        ("normalizedirectory" or "ensuretrailingslash", _) => $"/{operands.Aggregate(projectFolder, Folder.Join)}/",
        ("getpathoffileabove", [var name, ..]) => Above(operands.ElementAtOrDefault(1) ?? this["MSBuildThisFileDirectory"], name) is { } file ? "/" + file : null,
        ("getdirectorynameoffileabove", [var start, var name]) => Above(start, name) is { } file ? "/" + Folder.Parent(file) : null,
        ("istargetframeworkcompatible", [var own, var other]) => Framework.Parse(own).CanUse(Framework.Parse(other)),
        ("gettargetframeworkidentifier", [var name]) => Framework.Parse(name).Identifier,
        ("gettargetframeworkversion", [var name, ..]) => Framework.Parse(name).Version,
        ("gettargetplatformidentifier", [var name]) => Framework.Parse(name).Platform,
        ("versiongreaterthanorequals", [var a, var b]) => Compare(a, ">=", b),
        ("versiongreaterthan", [var a, var b]) => Compare(a, ">", b),
        ("versionlessthan", [var a, var b]) => Compare(a, "<", b),
        _ => null,
    };

    string? Above(string start, string name) => Folder.Join(projectFolder, start) is var from && from.StartsWith("..") ? null : folder.Above(from, name);

    string ValueOf(string token) => Expand(token is ['\'' or '`' or '"', .. var inner, _] ? inner : token);

    bool Either(Queue<string> tokens)
    {
        var holds = Both(tokens);
        while (Take(tokens, "or")) holds |= Both(tokens);
        return holds;
    }

    bool Both(Queue<string> tokens)
    {
        var holds = Single(tokens);
        while (Take(tokens, "and")) holds &= Single(tokens);
        return holds;
    }

    bool Single(Queue<string> tokens)
    {
        string Next() => tokens.TryDequeue(out var token) ? ValueOf(token) : "";
        if (Take(tokens, "!")) return !Single(tokens);
        if (Take(tokens, "(")) return Either(tokens) & Take(tokens, ")");
        var left = Next();
        if (Take(tokens, "("))
        {
            var operand = Next();
            Take(tokens, ")");
            return Same(left, "Exists") ? operand != "" && folder.Has(Folder.Join(projectFolder, operand)) : operand.EndsWith('/');
        }
        return tokens.TryPeek(out var sign) && sign is "==" or "!=" or "<" or ">" or "<=" or ">=" ? Compare(left, tokens.Dequeue(), Next()) : Same(left, "true");
    }

    static bool Compare(string left, string sign, string right)
    {
        if (sign is "==" or "!=") return Same(left, right) == (sign == "==");
        static Version? Read(string text) => Version.TryParse(string.Join('.', $"{text.TrimStart('v')}.0.0".Split('.').Take(3)), out var version) ? version : null;
        if (Read(left) is not { } a || Read(right) is not { } b) return false;
        return a == b ? sign.EndsWith('=') : a < b == sign.StartsWith('<');
    }

    static bool Take(Queue<string> tokens, string word) => tokens.TryPeek(out var next) && Same(next, word) && tokens.TryDequeue(out _);
}
