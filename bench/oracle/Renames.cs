using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

// Renames seeded declarations one at a time, and prints the files in which the compiler then has a new error.
// It asks the compiler's library, since csc stops before the bodies where a package is missing. It shares no code with the indexer.
const string Suffix = "_renamed";
var json = new JsonSerializerOptions(JsonSerializerDefaults.Web);
var (root, size, seed, projects, libraries) = JsonSerializer.Deserialize<Plan>(File.ReadAllText(args[0]), json);
var references = libraries.Select(file => (MetadataReference)MetadataReference.CreateFromFile(file)).ToList();
var friends = string.Concat(projects.Select(each => $"[assembly: System.Runtime.CompilerServices.InternalsVisibleTo(\"{each.Name}\")]"));
var trees = projects.ToDictionary(project => project.Path, project =>
{
    var options = new CSharpParseOptions(LanguageVersion.Latest, preprocessorSymbols: project.Symbols).WithFeatures([new("run-nullable-analysis", "never")]);
    var own = project.Sources.Select(file => CSharpSyntaxTree.ParseText(File.ReadAllText(Path.Combine(root, file)), options, file));
    return own.Append(CSharpSyntaxTree.ParseText(project.Usings + friends, options)).ToList();
});

var before = ErrorsWith(null).Select(KeyOf).ToHashSet();
var words = trees.Values.SelectMany(each => each).DistinctBy(tree => tree.FilePath)
    .SelectMany(tree => Regex.Matches(tree.ToString(), @"\w+").Select(word => word.Value).Distinct()).CountBy(word => word).ToDictionary();
// Nothing refers to a test, so the declarations are those of the projects that others use.
var names = projects.Where(project => projects.Any(other => other.Needs.Contains(project.Path)))
    .SelectMany(project => trees[project.Path]).DistinctBy(tree => tree.FilePath)
    .SelectMany(tree => tree.GetRoot().DescendantNodes()).Select(NameOf).Where(name => words.GetValueOrDefault(name.Text) > 1).ToArray();
new Random(seed).Shuffle(names);
var renames = names.Take(size).Select(name => new
{
    Name = name.Text,
    Kind = name.Parent.Kind().ToString(),
    File = name.SyntaxTree.FilePath,
    Line = LineOf(name.GetLocation()),
    Broken = ErrorsWith(name).Where(error => !before.Contains(KeyOf(error))).DistinctBy(error => error.Location.SourceTree.FilePath)
        .Select(error => new { File = error.Location.SourceTree.FilePath, Line = LineOf(error.Location), Message = $"{error.Id}: {error.GetMessage()}" }),
});
Console.WriteLine(JsonSerializer.Serialize(new { ErrorsBefore = before.Count, Renames = renames }, json));

IEnumerable<Diagnostic> ErrorsWith(SyntaxToken? renamed)
{
    var made = new Dictionary<string, CSharpCompilation>();
    var file = renamed?.SyntaxTree.FilePath;
    SyntaxTree Edited(SyntaxTree tree) => tree.FilePath == file ? tree.WithChangedText(tree.GetText().Replace(renamed.Value.Span.End, 0, Suffix)) : tree;
    IEnumerable<Project> Needed(Project project) =>
        projects.Where(each => project.Needs.Contains(each.Path)).SelectMany(each => Needed(each).Append(each)).Distinct();
    CSharpCompilation Compile(Project project) => made.GetValueOrDefault(project.Path) ?? (made[project.Path] = CSharpCompilation.Create(
        project.Name,
        trees[project.Path].Select(Edited),
        references.Concat(Needed(project).Select(each => Compile(each).ToMetadataReference())),
        new CSharpCompilationOptions(OutputKind.ConsoleApplication, allowUnsafe: true)));
    return projects.Where(project => file is null || Needed(project).Append(project).Any(each => each.Sources.Contains(file)))
        .SelectMany(project => Compile(project).GetDiagnostics())
        .Where(each => each.Severity == DiagnosticSeverity.Error && each.Location.SourceTree is { FilePath: not "" });
}

static string KeyOf(Diagnostic error) => $"{error.Location.SourceTree.FilePath}:{LineOf(error.Location)} {error.Id} {error.GetMessage().Replace(Suffix, "")}";

static int LineOf(Location place) => place.GetLineSpan().StartLinePosition.Line + 1;

static SyntaxToken NameOf(SyntaxNode node) => node switch
{
    BaseTypeDeclarationSyntax type => type.Identifier,
    MethodDeclarationSyntax method => method.Identifier,
    PropertyDeclarationSyntax property => property.Identifier,
    EnumMemberDeclarationSyntax member => member.Identifier,
    VariableDeclaratorSyntax { Parent.Parent: FieldDeclarationSyntax field } variable when field.Modifiers.Any(SyntaxKind.PublicKeyword) => variable.Identifier,
    _ => default,
};

record Project(string Path, string Name, string[] Sources, string[] Symbols, string Usings, string[] Needs);

record Plan(string Root, int Size, int Seed, Project[] Projects, string[] Libraries);
