namespace Lodegraph;

/// <summary>What the compiler is given for one project.</summary>
sealed class Project
{
    const string Friend = "InternalsVisibleTo";

    /// <summary>Which values may be null says nothing about names, and takes long to work out.</summary>
    static readonly CSharpParseOptions Plain =
        new CSharpParseOptions(LanguageVersion.Latest, DocumentationMode.None).WithFeatures([new("run-nullable-analysis", "never")]);

    readonly string[] usings;
    readonly string[] friends = [];
    readonly string standIns = "";

    /// <summary>For the files that lie in no project's folder.</summary>
    public Project(string[] sources)
    {
        (Path, Name, Package, Sources, Options) = ("", "(loose)", "(loose)", sources, Plain);
        usings = [.. ImplicitUsings.Plain];
    }

    public Project(string path, ProjectFile file, string? assets)
    {
        var properties = file.Properties;
        Path = path;
        Package = Name = properties["AssemblyName"] is not "" and var name ? name : properties["MSBuildProjectName"];
        Sources = [.. file["Compile"].Select(item => item.Value).Where(each => each.EndsWith(".cs")).Distinct().Order(StringComparer.Ordinal)];
        Referenced = [.. file["ProjectReference"].Where(item => !Properties.Same(item["ReferenceOutputAssembly"], "false")).Select(item => item.Value)];

        var language = properties["LangVersion"] is not "" and var written ? written : file.Framework.Language;
        string[] implied = file.Sdks.Length > 0 ? ["DEBUG", "TRACE", .. file.Framework.Symbols()] : [];
        Options = Plain
            .WithLanguageVersion(LanguageVersionFacts.TryParse(language, out var version) ? version : LanguageVersion.Latest)
            .WithPreprocessorSymbols(properties["DefineConstants"].Split(';', ',', ' ', '\r', '\n', '\t').Concat(implied).Where(SyntaxFacts.IsValidIdentifier));
        usings = [.. file["Using"].Select(item => item["Alias"] != "" ? $"{item["Alias"]} = {item.Value}" : Properties.Same(item["Static"], "true") ? $"static {item.Value}" : item.Value)];
        friends = [.. file[Friend].Select(item => item.Value), .. file["AssemblyAttribute"].Where(item => item.Value.Contains(Friend)).Select(item => item["_Parameter1"])];

        (Packages, var restored) = Libraries.Restored(assets, file.Framework);
        var missing = file["PackageReference"].Select(item => item.Value).Where(each => !restored.Contains(each)).ToList();
        IsRestored = missing.Count == 0;
        standIns = StandIns.For(missing);
        var asked = file["FrameworkReference"].Select(item => item.Value).Concat(restored).ToList();
        // Most of Microsoft's packages for hosts and servers are in ASP.NET's pack too.
        var needsWeb = missing.Any(each => each.StartsWith("Microsoft.Extensions.") || each.StartsWith("Microsoft.AspNetCore."));
        if (needsWeb || file.Uses("Web") || asked.Contains(Libraries.Web)) Frameworks.Add(Libraries.Web);
        if (properties.Is("UseWPF", "true") || properties.Is("UseWindowsForms", "true")) Frameworks.Add(Libraries.Desktop);
    }

    public string Path { get; }

    /// <summary>Of its assembly.</summary>
    public string Name { get; }

    /// <summary>In the symbols of its declarations. No other project has the same.</summary>
    public string Package { get; set; }

    public string[] Sources { get; }
    public CSharpParseOptions Options { get; }
    public string[] Referenced { get; } = [];
    public List<string> Frameworks { get; } = [Libraries.Runtime];
    public List<Library> Packages { get; } = [];
    public bool IsRestored { get; } = true;

    /// <summary>The projects that it refers to, directly or not.</summary>
    public List<Project> Needed { get; } = [];
    public MetadataReference[] References { get; set; } = [];

    /// <summary>The code that a build would add. Nothing is signed here, so each friend is named again without its key.</summary>
    public string Generated(IEnumerable<SyntaxTree> trees)
    {
        var written = trees.SelectMany(tree => tree.GetCompilationUnitRoot().AttributeLists).SelectMany(list => list.Attributes)
            .Where(attribute => attribute.Name.ToString().Contains(Friend))
            .Select(attribute => attribute.DescendantTokens().FirstOrDefault(token => token.Value is string && token.Parent is LiteralExpressionSyntax).ValueText);
        var names = friends.Concat(written).Select(name => SymbolDisplay.FormatLiteral((name ?? "").Split(',')[0].Trim(), quote: true));
        return string.Concat(usings.Select(each => $"global using {each};\n"))
            + string.Concat(names.Select(name => $"[assembly: System.Runtime.CompilerServices.{Friend}({name})]\n"))
            + standIns;
    }
}
