namespace Lodegraph;

/// <summary>A target framework, such as net8.0, netstandard2.0 or net472.</summary>
sealed record Framework(string Identifier, Version Version, string Platform)
{
    public const string Core = ".NETCoreApp", Standard = ".NETStandard", Classic = ".NETFramework";

    static readonly Dictionary<string, string> OldVersions = new()
    {
        [Core] = "1.0 1.1 2.0 2.1 2.2 3.0 3.1",
        [Standard] = "1.0 1.1 1.2 1.3 1.4 1.5 1.6 2.0 2.1",
        [Classic] = "2.0 3.0 3.5 4.0 4.5 4.5.1 4.5.2 4.6 4.6.1 4.6.2 4.7 4.7.1 4.7.2 4.8 4.8.1",
    };

    /// <summary>A name that cannot be read stands for the .NET that this runs on.</summary>
    public static Framework Parse(string name)
    {
        var match = Regex.Match(name.Trim().ToLowerInvariant(), @"^\.?net(standard|coreapp|framework)?(?:,version=v)?(\d\d?(?:\.\d){1,2}|\d{2,3})(?:-([a-z]+))?");
        if (!match.Success) return new(Core, new Version(Environment.Version.Major, 0), "");
        var (family, digits) = (match.Groups[1].Value, match.Groups[2].Value);
        var version = Version.Parse(digits.Contains('.') ? digits : string.Join('.', digits.ToCharArray()));
        var identifier = family == "standard" ? Standard : family == "coreapp" || version.Major >= 5 ? Core : Classic;
        return new(identifier, version, match.Groups[3].Value);
    }

    /// <summary>Of several, the one that is indexed: the newest, and of equals the one for every platform.</summary>
    public static string? Newest(IEnumerable<string> names) =>
        names.MaxBy(name => Parse(name) is var each ? (each.Identifier == Core, each.Identifier == Standard, each.Version, each.Platform == "") : default);

    public bool CanUse(Framework other) =>
        other.Identifier == Identifier
            ? other.Version <= Version
            : other.Identifier == Standard && (other.Version <= new Version(2, 0) || (Identifier == Core && Version.Major >= 3));

    /// <summary>The language's version where a project names none. Before .NET 5, a newer one reads the same code alike.</summary>
    public string Language => Identifier == Core && Version.Major >= 5 ? $"{Version.Major + 4}.0" : "latest";

    /// <summary>The symbols that the SDK defines for `#if`.</summary>
    public IEnumerable<string> Symbols()
    {
        var modern = Enumerable.Range(5, Identifier == Core ? Math.Max(0, Version.Major - 4) : 0).Select(major => new Version(major, 0));
        var reached = OldVersions[Identifier].Split(' ').Select(Version.Parse).Where(each => each <= Version).Concat(modern);
        return
        [
            Identifier[1..].ToUpperInvariant(),
            SymbolOf(Version),
            Platform.ToUpperInvariant(),
            modern.Any() ? "NET" : "",
            .. reached.Select(each => SymbolOf(each) + "_OR_GREATER"),
        ];
    }

    string SymbolOf(Version version) =>
        Identifier == Classic
            ? $"NET{version}".Replace(".", "")
            : $"{(version.Major >= 5 ? "NET" : Identifier[1..].ToUpperInvariant())}{version.Major}_{version.Minor}";
}
