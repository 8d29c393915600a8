using System.Reflection;

namespace Lodegraph;

/// <summary>A compiled library, and the package that brought it. One of the SDK's has none.</summary>
sealed record Library(string Path, string? Package);

/// <summary>Finds the libraries that a project compiles against. They are read as metadata, and never loaded.</summary>
sealed class Libraries(string packs)
{
    public const string Runtime = "Microsoft.NETCore.App", Web = "Microsoft.AspNetCore.App", Desktop = "Microsoft.WindowsDesktop.App";

    readonly Dictionary<string, Library[]> frameworks = [];
    readonly Dictionary<string, (string Stamp, MetadataReference Reference)> references = [];
    readonly Dictionary<string, string> packages = [];

    /// <summary>The package of a library, by the name of its assembly.</summary>
    public string PackageOf(string assembly) => packages.GetValueOrDefault(assembly, assembly);

    /// <summary>The SDK has one pack of each framework as a rule. It stands in for older ones, which would have to be fetched.</summary>
    public Library[] OfFramework(string name)
    {
        if (frameworks.TryGetValue(name, out var known)) return known;
        var pack = new DirectoryInfo(Path.Combine(packs, $"{name}.Ref"));
        var newest = pack.Exists ? pack.GetDirectories().MaxBy(each => Version.TryParse(each.Name.Split('-')[0], out var version) ? version : null) : null;
        var files = newest is null ? [] : Directory.GetFiles(Path.Combine(newest.FullName, "ref"), "*.dll", SearchOption.AllDirectories);
        return frameworks[name] = [.. files.Order(StringComparer.Ordinal).Select(file => new Library(file, null))];
    }

    /// <summary>What `dotnet restore` has listed for a framework: the libraries, and the packages and frameworks that are whole.</summary>
    public static (List<Library> Libraries, HashSet<string> Names) Restored(string? assets, Framework framework)
    {
        var (libraries, names) = (new List<Library>(), new HashSet<string>(StringComparer.OrdinalIgnoreCase));
        if (assets is null) return (libraries, names);
        try
        {
            using var json = JsonDocument.Parse(File.ReadAllText(assets));
            var root = json.RootElement;
            var targets = Members(root, "targets").Where(each => !each.Name.Contains('/')).ToList();
            var target = targets.OrderByDescending(each => Framework.Parse(each.Name) == framework).First().Value;
            var homes = Members(root, "libraries").ToDictionary(each => each.Name, each => each.Value);
            foreach (var entry in target.EnumerateObject().Where(each => each.Value.GetProperty("type").GetString() == "package"))
            {
                var (package, home) = (entry.Name.Split('/')[0], homes[entry.Name].GetProperty("path").GetString()!);
                var files = Members(entry.Value, "compile").Where(each => each.Name.EndsWith(".dll"))
                    .Select(each => Members(root, "packageFolders").Select(store => Path.Combine(store.Name, home, each.Name)).FirstOrDefault(File.Exists))
                    .ToList();
                libraries.AddRange(files.OfType<string>().Select(file => new Library(file, package)));
                if (!files.Contains(null)) names.Add(package);
                if (entry.Value.TryGetProperty("frameworkReferences", out var more)) names.UnionWith(more.EnumerateArray().Select(each => each.ToString()));
            }
        }
        catch (Exception error) when (error is JsonException or IOException or InvalidOperationException or KeyNotFoundException or UnauthorizedAccessException)
        {
            // Its packages then count as not restored.
            Console.Error.WriteLine($"{assets} cannot be read: {error.Message}");
        }
        return (libraries, names);
    }

    /// <summary>Forgets which package each library came with, before the projects are read again.</summary>
    public void Reset() => packages.Clear();

    /// <summary>Of two libraries with one name, the newer counts. Projects share the references, and with them the symbols.</summary>
    public MetadataReference[] ReferencesTo(IEnumerable<Library> libraries) =>
    [
        .. libraries.GroupBy(each => Path.GetFileName(each.Path), StringComparer.OrdinalIgnoreCase)
            .Select(same => ReferenceTo(same.Count() == 1 ? same.First() : same.MaxBy(VersionOf)!)),
    ];

    MetadataReference ReferenceTo(Library library)
    {
        if (library.Package is not null) packages.TryAdd(Path.GetFileNameWithoutExtension(library.Path), library.Package);
        var stamp = Folder.StampOf(new FileInfo(library.Path));
        if (!references.TryGetValue(library.Path, out var known) || known.Stamp != stamp)
            references[library.Path] = known = (stamp, MetadataReference.CreateFromFile(library.Path));
        return known.Reference;
    }

    static Version? VersionOf(Library library)
    {
        try
        {
            return AssemblyName.GetAssemblyName(library.Path).Version;
        }
        catch (BadImageFormatException)
        {
            return null;
        }
    }

    static IEnumerable<JsonProperty> Members(JsonElement holder, string name) => holder.TryGetProperty(name, out var value) ? value.EnumerateObject() : [];
}
