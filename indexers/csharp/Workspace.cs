namespace Lodegraph;

/// <summary>A repository's projects and their compilations, which it keeps up with the files.</summary>
sealed class Workspace(Libraries libraries)
{
    static readonly CSharpCompilationOptions Options = new(OutputKind.ConsoleApplication, allowUnsafe: true, assemblyIdentityComparer: DesktopAssemblyIdentityComparer.Default);

    Folder folder = null!;
    /// <summary>Stands for all that the projects were read from.</summary>
    string settings = "";
    List<Project> projects = [];
    ILookup<string, Project> owners = null!;
    readonly ConcurrentDictionary<(string Path, CSharpParseOptions), (string Stamp, SyntaxTree Tree)> trees = [];
    readonly Dictionary<Project, CSharpCompilation> compilations = [];
    /// <summary>The projects whose compilations have been checked since the last refresh.</summary>
    readonly HashSet<Project> current = [];

    public Libraries Libraries => libraries;
    public SortedDictionary<string, string> Faults { get; } = new(StringComparer.Ordinal);
    public string[] Unrestored => [.. projects.Where(each => !each.IsRestored).Select(each => each.Path)];

    public void Refresh(Request request)
    {
        folder = new Folder(request.Root);
        current.Clear();
        string[] inputs =
        [
            request.Root,
            .. folder.Paths.Select(path => path.EndsWith(".cs") ? path : $"{path} {folder.Stamps[path]}"),
            .. request.Assets.Values.Select(path => $"{path} {Folder.StampOf(new FileInfo(path))}"),
        ];
        var now = string.Join('\n', inputs);
        if (now == settings) return;
        settings = now;
        ReadProjects(request.Assets);
        compilations.Clear();
        foreach (var key in trees.Keys.Where(key => !owners[key.Path].Any(each => each.Options == key.Item2))) trees.TryRemove(key, out _);
    }

    /// <summary>The first of the projects that compile a file. Its declarations have that one's package in all of them.</summary>
    public Project? OwnerOf(string path) => owners[path].FirstOrDefault();

    public bool IsShared(string path) => owners[path].Count() > 1;

    public (Compilation, SyntaxTree)[] ViewsOf(string path) => [.. owners[path].Select(each => ((Compilation)CompilationOf(each), TreeOf(path, each)))];

    /// <summary>The edited files, and if one declares something else than before, all that can see it.</summary>
    public IEnumerable<string> AffectedBy(Dictionary<string, string> before)
    {
        bool Differs(string path, Project project) =>
            !CSharpSyntaxTree.ParseText(before[path], project.Options).IsEquivalentTo(TreeOf(path, project), topLevel: true);
        var changed = before.Keys.SelectMany(path => owners[path].Where(project => Differs(path, project))).ToHashSet();
        return before.Keys.Union(projects.Where(each => changed.Contains(each) || changed.Overlaps(each.Needed)).SelectMany(each => each.Sources));
    }

    void ReadProjects(Dictionary<string, string> assets)
    {
        Faults.Clear();
        libraries.Reset();
        var byPath = folder.Paths.Where(path => path.EndsWith(".csproj")).ToDictionary(path => path, path =>
            new Project(path, ProjectFile.Read(folder, path, Faults), assets.GetValueOrDefault(Folder.Join(Folder.Parent(path), "obj/project.assets.json"))));
        projects = [.. byPath.Values];
        var placed = projects.SelectMany(each => each.Sources.Concat(folder.Under(Folder.Parent(each.Path))));
        projects.Add(new Project([.. folder.Paths.Where(path => path.EndsWith(".cs")).Except(placed)]));
        foreach (var project in projects.GroupBy(each => each.Name).Where(same => same.Count() > 1).SelectMany(same => same))
            project.Package = project.Path;

        var linked = new HashSet<Project>();
        var open = new HashSet<Project>();
        void Link(Project project)
        {
            if (!linked.Add(project)) return;
            open.Add(project);
            // A reference that would close a cycle is left out.
            var direct = project.Referenced.Select(path => byPath.GetValueOrDefault(path)).OfType<Project>().Where(each => !open.Contains(each)).ToList();
            direct.ForEach(Link);
            open.Remove(project);
            project.Needed.AddRange(direct.SelectMany(each => each.Needed.Prepend(each)).Distinct());
            var frameworks = project.Needed.Prepend(project).SelectMany(each => each.Frameworks).Distinct();
            project.References = libraries.ReferencesTo(frameworks.SelectMany(libraries.OfFramework).Concat(project.Packages));
        }
        projects.ForEach(Link);
        owners = projects.SelectMany(project => project.Sources.Select(path => (path, project))).ToLookup(each => each.path, each => each.project);
    }

    CSharpCompilation CompilationOf(Project project)
    {
        if (!current.Add(project)) return compilations[project];
        var last = compilations.GetValueOrDefault(project);
        var own = new SyntaxTree[project.Sources.Length];
        Program.InParallel(own.Length, at => own[at] = TreeOf(project.Sources[at], project));
        var text = project.Generated(own);
        var generated = last?.SyntaxTrees[^1] is { } old && old.ToString() == text ? old : CSharpSyntaxTree.ParseText(text, project.Options);
        SyntaxTree[] all = [.. own, generated];
        var needed = project.Needed.Select(CompilationOf).ToList();
        var references = project.References.Concat(needed.Select(each => each.ToMetadataReference()));
        if (last is null) return compilations[project] = CSharpCompilation.Create(project.Name, all, references, Options);

        // The list of sources is as it was, or the projects would have been read again.
        var next = last.SyntaxTrees.Zip(all).Aggregate(last, (each, pair) => each.ReplaceSyntaxTree(pair.First, pair.Second));
        var hasSameNeeds = last.References.OfType<CompilationReference>().Select(each => each.Compilation).SequenceEqual(needed);
        return compilations[project] = hasSameNeeds ? next : next.WithReferences(references);
    }

    /// <summary>A byte order mark stays in the text, so that offsets are those of the caller.</summary>
    SyntaxTree TreeOf(string path, Project project)
    {
        var (key, stamp) = ((path, project.Options), folder.Stamps[path]);
        if (!trees.TryGetValue(key, out var known) || known.Stamp != stamp)
            trees[key] = known = (stamp, CSharpSyntaxTree.ParseText(Encoding.UTF8.GetString(folder.Read(path)), project.Options, path));
        return known.Tree;
    }
}
