using System.Security.Cryptography;

namespace Lodegraph;

/// <summary>
/// Spells Roslyn's symbols as SCIP's. None holds a position or a version. What tells a type or a field from its namesakes
/// follows a hyphen in its name: a letter for its kind, then its count of type parameters or a digest.
/// </summary>
sealed class Symbols(Workspace workspace, HashSet<string> sources)
{
    readonly ConcurrentDictionary<ISymbol, string?> known = new(ReferenceEqualityComparer.Instance);

    /// <summary>Nothing, for what could not be resolved. `from` is the file that names it.</summary>
    public string? Of(ISymbol symbol, SyntaxTree from)
    {
        var definition = DefinitionOf(symbol);
        if (!IsLocal(definition)) return known.GetOrAdd(definition, Spell);
        return definition.Locations.FirstOrDefault(each => each.SourceTree == from) is { } place ? $"local {place.SourceSpan.Start}" : null;
    }

    public static ISymbol DefinitionOf(ISymbol symbol) => ((symbol as IMethodSymbol)?.ReducedFrom ?? symbol).OriginalDefinition;

    /// <summary>Whether the repository's code spells out its declaration.</summary>
    public static bool IsWritten(ISymbol symbol) =>
        DefinitionOf(symbol) is { IsImplicitlyDeclared: false, ContainingType.IsAnonymousType: false, DeclaringSyntaxReferences.Length: > 0 };

    static bool IsLocal(ISymbol symbol) =>
        symbol is ILocalSymbol or IParameterSymbol or IRangeVariableSymbol or ITypeParameterSymbol or ILabelSymbol or IAliasSymbol
            or IMethodSymbol { MethodKind: MethodKind.LocalFunction };

    string? Spell(ISymbol symbol)
    {
        if (StandIns.Declares(symbol)) return null;
        if (symbol.ContainingType is { IsAnonymousType: true } or { IsTupleType: true } && symbol is IPropertySymbol or IFieldSymbol)
            return $"lode-roslyn nuget System.Runtime . System/{(symbol is IFieldSymbol ? "ValueTuple" : "Anonymous")}#{symbol.Name}.";
        return PathOf(symbol) is { Length: > 0 } path ? $"lode-roslyn nuget {PackageOf(symbol).Replace(" ", "  ")} . {path}" : null;
    }

    string PackageOf(ISymbol symbol)
    {
        if (symbol is INamespaceSymbol) return ".";
        var assembly = symbol.ContainingAssembly?.Name ?? "System.Runtime";
        if (!symbol.Locations.Any(each => each.IsInSource)) return workspace.Libraries.PackageOf(assembly);
        // Top-level statements make a class that nobody writes.
        var files = symbol.DeclaringSyntaxReferences.Where(each => !symbol.IsImplicitlyDeclared && each.GetSyntax() is not CompilationUnitSyntax)
            .Select(each => each.SyntaxTree.FilePath).Where(sources.Contains);
        // What the graph lacks must not be taken for a namesake that it has.
        return files.OrderByDescending(workspace.IsShared).Select(workspace.OwnerOf).FirstOrDefault()?.Package ?? $"{assembly}.unindexed";
    }

    static string? PathOf(ISymbol? symbol)
    {
        if (symbol is null or INamespaceSymbol { IsGlobalNamespace: true }) return "";
        if (PathOf(symbol.ContainingSymbol) is not { } holder) return null;
        // An explicit implementation is called `Shop.IStore.Save`.
        var name = symbol.Name[(symbol.Name.LastIndexOf('.') + 1)..];
        return symbol switch
        {
            IErrorTypeSymbol => null,
            INamespaceSymbol => $"{holder}{name}/",
            // The members of an extension block count as those of its class.
            INamedTypeSymbol { CanBeReferencedByName: false } => holder,
            INamedTypeSymbol type => $"{holder}{name}-{LetterOf(type)}{type.Arity}{(type.IsFileLocal ? Digest(type.Locations[0].SourceTree?.FilePath) : "")}#",
            IMethodSymbol { MethodKind: MethodKind.Constructor or MethodKind.StaticConstructor } => $"{holder}`<init>`({TagOf(symbol)}).",
            IMethodSymbol or IPropertySymbol { IsIndexer: true } => $"{holder}{(name == "this[]" ? "`this[]`" : name)}({TagOf(symbol)}).",
            IFieldSymbol { IsConst: true } => $"{holder}{name}-{(symbol.ContainingType.TypeKind == TypeKind.Enum ? 'M' : 'K')}.",
            IFieldSymbol or IPropertySymbol or IEventSymbol =>
                name == symbol.Name && symbol.ContainingType.CanBeReferencedByName ? $"{holder}{name}." : $"{holder}{name}-P{TagOf(symbol)}.",
            _ => null,
        };
    }

    static char LetterOf(INamedTypeSymbol type) => type.TypeKind switch { TypeKind.Interface or TypeKind.Delegate => 'I', TypeKind.Enum => 'E', _ => 'C' };

    /// <summary>The id for documentation has the types of the parameters, so a new overload leaves the others as they are.</summary>
    static string TagOf(ISymbol member) => Digest(member.GetDocumentationCommentId());

    static string Digest(string? text) => Convert.ToHexString(SHA256.HashData(Encoding.UTF8.GetBytes(text ?? "")), 0, 5).ToLowerInvariant();
}
