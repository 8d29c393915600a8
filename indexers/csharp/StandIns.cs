namespace Lodegraph;

/// <summary>
/// Declarations in place of a package that is not restored. They give a call its type, so that the repository's own extensions
/// that are called on the result are resolved. Their own names stay unresolved.
/// </summary>
static class StandIns
{
    const string Versioning = """
        namespace Microsoft.AspNetCore.Builder
        {
            static class VersioningStandIn
            {
                public static Routing.IEndpointRouteBuilder NewVersionedApi(this Routing.IEndpointRouteBuilder builder, string name = null) { return builder; }
            }
        }
        """;

    public static string For(IEnumerable<string> packages) =>
        packages.Any(each => each is "Asp.Versioning.Http" or "Asp.Versioning.Mvc" or "Asp.Versioning.Mvc.ApiExplorer") ? Versioning : "";

    /// <summary>They lie in the one tree that has no file.</summary>
    public static bool Declares(ISymbol symbol) => symbol is not INamespaceSymbol && symbol.Locations is [{ SourceTree.FilePath: "" }];
}
