using System.Xml;
using System.Xml.Linq;

namespace Lodegraph;

/// <summary>An entry of an item list. `Value` is a path from the root for the kinds that are files.</summary>
sealed record Item(string Value, Dictionary<string, string> Metadata)
{
    public string this[string name] => Metadata.GetValueOrDefault(name, "");
}

/// <summary>
/// The properties and items of a project and of the repository's files that it imports, in MSBuild's order. MSBuild
/// itself is not used, as it would run the project's tasks.
/// </summary>
sealed class ProjectFile
{
    static readonly string[] FileKinds = ["Compile", "ProjectReference"];

    readonly Folder folder;
    readonly string home;
    readonly string? framework;
    readonly IDictionary<string, string> faults;
    readonly HashSet<string> imported = [];
    /// <summary>Items are worked out once all properties are. The SDK adds its own between the imports.</summary>
    readonly List<Action> itemSteps = [];
    readonly Dictionary<string, List<Item>> items = new(StringComparer.OrdinalIgnoreCase);

    /// <summary>Reads it for the newest of its target frameworks.</summary>
    public static ProjectFile Read(Folder folder, string path, IDictionary<string, string> faults)
    {
        var outer = new ProjectFile(folder, path, null, faults).Properties;
        var names = Properties.Split(outer["TargetFramework"] is not "" and var only ? only : outer["TargetFrameworks"]);
        var project = new ProjectFile(folder, path, Framework.Newest(names), faults);
        project.itemSteps.ForEach(step => step());
        return project;
    }

    ProjectFile(Folder folder, string path, string? framework, IDictionary<string, string> faults)
    {
        (this.folder, this.framework, this.faults, home) = (folder, framework, faults, Folder.Parent(path));
        var root = Load(path);
        // One that cannot be read is taken for the plainest project.
        var sdks = root?.DescendantsAndSelf().Select(each => (string?)each.Attribute(each.Name.LocalName == "Sdk" ? "Name" : "Sdk"));
        Sdks = Properties.Split(sdks is null ? "Microsoft.NET.Sdk" : string.Join(';', sdks));
        var solution = folder.Paths.Where(each => each.EndsWith(".sln") || each.EndsWith(".slnx")).Select(Folder.Parent)
            .Where(each => each == "" || path.StartsWith(each + "/")).MaxBy(each => each.Length);
        Properties = new Properties(folder, home)
        {
            ["Configuration"] = "Debug",
            ["Platform"] = "AnyCPU",
            ["OS"] = OperatingSystem.IsWindows() ? "Windows_NT" : "Unix",
            ["MSBuildProjectName"] = Path.GetFileNameWithoutExtension(path),
            ["MSBuildProjectExtension"] = ".csproj",
            ["MSBuildProjectDirectory"] = "/" + home,
            ["ProjectDir"] = $"/{home}/",
            ["SolutionDir"] = $"/{solution}/",
        };
        if (framework is not null) Properties["TargetFramework"] = framework;

        Import(folder.Above(home, "Directory.Build.props"));
        Import(folder.Above(home, "Directory.Packages.props"));
        if (Properties["AssemblyName"] == "") Properties["AssemblyName"] = Properties["MSBuildProjectName"];
        if (Sdks.Length > 0) itemSteps.Add(AddDefaultItems);
        Import(path);
        var old = Properties["TargetFrameworkVersion"];
        Framework = Framework.Parse(framework ?? (old == "" ? "" : $".NETFramework,Version={old}"));
        Properties["TargetFrameworkIdentifier"] = Framework.Identifier;
        Properties["TargetFrameworkVersion"] = $"v{Framework.Version}";
        Import(folder.Above(home, "Directory.Build.targets"));
    }

    public Properties Properties { get; }
    public Framework Framework { get; }

    /// <summary>A project in the old style has none.</summary>
    public string[] Sdks { get; }

    public List<Item> this[string kind] => items.TryGetValue(kind, out var list) ? list : items[kind] = [];

    public bool Uses(string sdk) => Sdks.Any(each => Properties.Same(each, $"Microsoft.NET.Sdk.{sdk}"));

    XElement? Load(string path)
    {
        try
        {
            using var reader = XmlReader.Create(new MemoryStream(folder.Read(path)));
            return XElement.Load(reader);
        }
        catch (XmlException error)
        {
            faults[path] = error.Message;
            return null;
        }
    }

    void Import(string? path)
    {
        if (path is not null && imported.Add(path) && Load(path) is { } root) Visit(root, path);
    }

    void Visit(XElement parent, string file)
    {
        foreach (var element in parent.Elements())
        {
            Enter(file);
            var kind = element.Name.LocalName;
            if (kind == "ItemGroup") itemSteps.Add(() => AddItems(element, file));
            else if (!Holds(element)) continue;
            else if (kind == "PropertyGroup") SetProperties(element);
            else if (kind == "ImportGroup") Visit(element, file);
            else if (kind == "Choose" && element.Elements().FirstOrDefault(Holds) is { } branch) Visit(branch, file);
            else if (kind == "Import") Values(element, "Project", Folder.Parent(file)).ForEach(Import);
        }
    }

    void Enter(string file)
    {
        Properties["MSBuildThisFileDirectory"] = $"/{Folder.Parent(file)}/";
        Properties["MSBuildThisFile"] = Path.GetFileName(file);
    }

    bool Holds(XElement element) => Properties.Holds((string?)element.Attribute("Condition"));

    void SetProperties(XElement group)
    {
        foreach (var property in group.Elements().Where(Holds))
            if (framework is null || property.Name.LocalName != "TargetFramework")
                Properties[property.Name.LocalName] = Properties.Expand(property.Value);
    }

    void AddItems(XElement group, string file)
    {
        Enter(file);
        if (!Holds(group)) return;
        foreach (var element in group.Elements().Where(Holds))
        {
            var kind = element.Name.LocalName;
            var from = FileKinds.Contains(kind) ? home : null;
            var metadata = new Dictionary<string, string>(StringComparer.OrdinalIgnoreCase);
            foreach (var each in element.Attributes()) metadata[each.Name.LocalName] = Properties.Expand(each.Value).Trim();
            foreach (var each in element.Elements().Where(Holds)) metadata[each.Name.LocalName] = Properties.Expand(each.Value).Trim();
            var removed = Values(element, "Remove", from).ToHashSet();
            this[kind].RemoveAll(item => removed.Contains(item.Value));
            this[kind].AddRange(Values(element, "Include", from).Except(Values(element, "Exclude", from)).Select(value => new Item(value, metadata)));
        }
    }

    /// <summary>The entries of an attribute. With a folder to start from, they are the files that those match.</summary>
    List<string> Values(XElement element, string attribute, string? from) => Values((string?)element.Attribute(attribute) ?? "", from);

    List<string> Values(string list, string? from) =>
        [.. Properties.Split(Properties.Expand(list)).SelectMany(each => from is null ? [each] : folder.Matching(Folder.Join(from, Uri.UnescapeDataString(each))))];

    void AddDefaultItems()
    {
        if (!Properties.Is("EnableDefaultItems", "false") && !Properties.Is("EnableDefaultCompileItems", "false"))
        {
            var sources = folder.Under(home).Where(path => path.EndsWith(".cs") && !$"/{path[home.Length..]}".Contains("/."));
            this["Compile"].AddRange(sources.Except(Values("$(DefaultItemExcludes)", home)).Select(path => new Item(path, [])));
        }
        if (Properties.Is("ImplicitUsings", "enable") || Properties.Is("ImplicitUsings", "true"))
            this["Using"].AddRange(ImplicitUsings.Of(this).Select(name => new Item(name, [])));
    }
}
