namespace Lodegraph;

/// <summary>
/// The files of a repository at one moment. A project file is read as if the repository were the root of the file
/// system, so it can name nothing outside.
/// </summary>
sealed class Folder
{
    readonly string root;
    readonly Dictionary<string, string> inAnyCase = new(StringComparer.OrdinalIgnoreCase);

    public Folder(string root)
    {
        this.root = root;
        var options = new EnumerationOptions { RecurseSubdirectories = true, AttributesToSkip = 0 };
        foreach (var file in new DirectoryInfo(root).EnumerateFiles("*", options))
            Stamps[Path.GetRelativePath(root, file.FullName).Replace(Path.DirectorySeparatorChar, '/')] = StampOf(file);
        Paths = [.. Stamps.Keys.Order(StringComparer.Ordinal)];
        foreach (var path in Paths) inAnyCase.TryAdd(path, path);
    }

    /// <summary>In order.</summary>
    public string[] Paths { get; }

    /// <summary>By path. One differs whenever its file does.</summary>
    public Dictionary<string, string> Stamps { get; } = [];

    public static string StampOf(FileInfo file)
    {
        var real = file.LinkTarget is null ? file : file.ResolveLinkTarget(returnFinalTarget: true) as FileInfo;
        return real is { Exists: true } ? $"{real.LastWriteTimeUtc.Ticks} {real.Length}" : "";
    }

    public byte[] Read(string path) => Stamps[path] == "" ? [] : File.ReadAllBytes(Path.Combine(root, path));

    /// <summary>Projects that are written on Windows spell paths in any case.</summary>
    public string? Find(string path) => Stamps.ContainsKey(path) ? path : inAnyCase.GetValueOrDefault(path);

    public bool Has(string path) => Find(path) is not null || Under(path).Any();

    /// <summary>The nearest file of a name, in a folder or above it.</summary>
    public string? Above(string folder, string name) =>
        Find(Join(folder, name)) ?? (folder == "" ? null : Above(Parent(folder), name));

    /// <summary>The files that a path with wildcards stands for.</summary>
    public IEnumerable<string> Matching(string pattern)
    {
        var wildcard = pattern.IndexOfAny(['*', '?']);
        if (wildcard < 0) return Find(pattern) is { } only ? [only] : [];
        var source = Regex.Escape(pattern).Replace(@"\*\*/", "(.*/)?").Replace(@"\*\*", ".*").Replace(@"\*", "[^/]*").Replace(@"\?", "[^/]");
        var regex = new Regex($"^{source}$", RegexOptions.IgnoreCase | RegexOptions.NonBacktracking);
        return Under(Parent(pattern[..wildcard])).Where(path => regex.IsMatch(path));
    }

    public IEnumerable<string> Under(string folder)
    {
        var start = folder == "" ? "" : folder + "/";
        return Paths.Where(path => path.StartsWith(start, StringComparison.OrdinalIgnoreCase));
    }

    public static string Parent(string path) => path[..Math.Max(0, path.LastIndexOf('/'))];

    /// <summary>What a path in a project file means. One that leaves the repository keeps its `..`, and so finds nothing.</summary>
    public static string Join(string folder, string written)
    {
        var path = written.Trim().Replace('\\', '/');
        var parts = new List<string>();
        foreach (var part in (path.StartsWith('/') ? path : $"{folder}/{path}").Split('/'))
            if (part == ".." && parts is [.., not ".."]) parts.RemoveAt(parts.Count - 1);
            else if (part is not ("" or ".")) parts.Add(part);
        return string.Join('/', parts);
    }
}
