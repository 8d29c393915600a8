using Microsoft.CodeAnalysis.Operations;
using Microsoft.CodeAnalysis.Text;

namespace Lodegraph;

/// <summary>The members that a piece of syntax runs without naming them.</summary>
static class ImpliedUses
{
    public static IEnumerable<ISymbol?> Of(SyntaxNode node, SemanticModel model) =>
        IsValue(node) ? OfSyntax(node, model).Append(model.GetConversion(node) is { IsUserDefined: true } conversion ? conversion.MethodSymbol : null) : OfSyntax(node, model);

    /// <summary>The sign that stands for the use. The graph takes an occurrence on a sign for a call.</summary>
    public static TextSpan PlaceOf(SyntaxNode node)
    {
        var token = node switch
        {
            BinaryExpressionSyntax binary => binary.OperatorToken,
            AssignmentExpressionSyntax assignment => assignment.OperatorToken,
            PostfixUnaryExpressionSyntax unary => unary.OperatorToken,
            ElementAccessExpressionSyntax access => access.ArgumentList.OpenBracketToken,
            ConstructorDeclarationSyntax constructor => constructor.ParameterList.CloseParenToken,
            TypeDeclarationSyntax { ParameterList: { } primary } => primary.CloseParenToken,
            TypeDeclarationSyntax type => type.GetLastToken(),
            _ => node.GetFirstToken(),
        };
        while (token.RawKind != 0 && !SyntaxFacts.IsPunctuation(token.Kind())) token = token.GetNextToken();
        return token.Span;
    }

    static bool IsValue(SyntaxNode node) =>
        node is ExpressionSyntax expression && node.Parent is not (MemberAccessExpressionSyntax or InvocationExpressionSyntax or ExpressionStatementSyntax or NameColonSyntax or NameEqualsSyntax)
        && !(node is TypeSyntax && SyntaxFacts.IsInNamespaceOrTypeContext(expression));

    static IEnumerable<ISymbol?> OfSyntax(SyntaxNode node, SemanticModel model)
    {
        IEnumerable<ISymbol?> added = node is ExpressionSyntax item && node.Parent.IsKind(SyntaxKind.CollectionInitializerExpression)
            ? Meant(model.GetCollectionInitializerSymbolInfo(item))
            : [];
        return added.Concat(node switch
        {
            AssignmentExpressionSyntax { Left: TupleExpressionSyntax or DeclarationExpressionSyntax } taking => OfDeconstruction(model.GetDeconstructionInfo(taking)),
            AssignmentExpressionSyntax when node.IsKind(SyntaxKind.SimpleAssignmentExpression) => [],
            BinaryExpressionSyntax or AssignmentExpressionSyntax or PrefixUnaryExpressionSyntax or PostfixUnaryExpressionSyntax or CastExpressionSyntax =>
                Meant(model.GetSymbolInfo(node)).Where(each => each is IMethodSymbol { MethodKind: MethodKind.UserDefinedOperator or MethodKind.Conversion }),
            ElementAccessExpressionSyntax or ElementBindingExpressionSyntax or ImplicitElementAccessSyntax or SelectOrGroupClauseSyntax or OrderingSyntax =>
                Meant(model.GetSymbolInfo(node)),
            QueryClauseSyntax clause => Meant(model.GetQueryClauseInfo(clause).OperationInfo),
            CommonForEachStatementSyntax loop => OfLoop(loop, model),
            AwaitExpressionSyntax wait when model.GetAwaitExpressionInfo(wait) is var info => [info.GetAwaiterMethod, info.IsCompletedProperty, info.GetResultMethod],
            UsingStatementSyntax use => Disposal(use.Declaration, use.Expression, use.AwaitKeyword, model),
            LocalDeclarationStatementSyntax { UsingKeyword.RawKind: not 0 } use => Disposal(use.Declaration, null, use.AwaitKeyword, model),
            RecursivePatternSyntax { PositionalPatternClause: not null } => Taken((model.GetOperation(node) as IRecursivePatternOperation)?.DeconstructSymbol),
            CollectionExpressionSyntax when model.GetTypeInfo(node).ConvertedType is { } made => OfCollection(made),
            ConstructorDeclarationSyntax { Initializer: null } constructor when model.GetDeclaredSymbol(constructor) is { IsStatic: false } own => BaseConstructor(own.ContainingType),
            TypeDeclarationSyntax { BaseList.Types: [SimpleBaseTypeSyntax, ..] } type when model.GetDeclaredSymbol(type) is { } own
                && (type.ParameterList is not null || !own.InstanceConstructors.Any(Symbols.IsWritten)) => BaseConstructor(own),
            _ => [],
        });
    }

    /// <summary>No name could be left unresolved, so where overload resolution fails each candidate counts.</summary>
    static IEnumerable<ISymbol?> Meant(SymbolInfo info) => info.Symbol is null ? info.CandidateSymbols : [info.Symbol];

    static IEnumerable<ISymbol?> OfLoop(CommonForEachStatementSyntax loop, SemanticModel model)
    {
        var info = model.GetForEachStatementInfo(loop);
        var taken = loop is ForEachVariableStatementSyntax parts ? OfDeconstruction(model.GetDeconstructionInfo(parts)) : [];
        return [info.GetEnumeratorMethod, info.MoveNextMethod, info.CurrentProperty, info.DisposeMethod, info.ElementConversion.MethodSymbol, .. taken];
    }

    static IEnumerable<ISymbol?> OfDeconstruction(DeconstructionInfo info) => Taken(info.Method).Concat(info.Nested.SelectMany(OfDeconstruction));

    /// <summary>The `Deconstruct` that the compiler makes for a record reads its properties.</summary>
    static IEnumerable<ISymbol?> Taken(ISymbol? deconstruct) =>
        deconstruct is IMethodSymbol { IsImplicitlyDeclared: true } made ? made.Parameters.Select(each => Member(made.ContainingType, each.Name, _ => true)) : [deconstruct];

    static IEnumerable<ISymbol?> Disposal(VariableDeclarationSyntax? declaration, ExpressionSyntax? expression, SyntaxToken wait, SemanticModel model)
    {
        var types = declaration?.Variables.Select(each => (model.GetDeclaredSymbol(each) as ILocalSymbol)?.Type) ?? [expression is null ? null : model.GetTypeInfo(expression).Type];
        var (contract, name) = wait.RawKind == 0 ? ("IDisposable", "Dispose") : ("IAsyncDisposable", "DisposeAsync");
        return types.OfType<ITypeSymbol>().Select(type =>
            type.AllInterfaces.FirstOrDefault(each => each.Name == contract)?.GetMembers(name).Select(type.FindImplementationForInterfaceMember).FirstOrDefault()
            ?? Member(type, name, each => each is IMethodSymbol { Parameters: [] }));
    }

    /// <summary>`[a, b]` makes a collection through its builder, or else its constructor and `Add`.</summary>
    static IEnumerable<ISymbol?> OfCollection(ITypeSymbol type) =>
        type.GetAttributes().FirstOrDefault(each => each.AttributeClass?.Name == "CollectionBuilderAttribute")?.ConstructorArguments is [{ Value: ITypeSymbol builder }, { Value: string name }]
            ? builder.GetMembers(name)
            : type.TypeKind == TypeKind.Interface ? [] : type.GetMembers("Add").Concat(WithoutArguments(type as INamedTypeSymbol));

    static IEnumerable<ISymbol?> BaseConstructor(INamedTypeSymbol type) => WithoutArguments(type.BaseType);

    static IEnumerable<ISymbol> WithoutArguments(INamedTypeSymbol? type) =>
        type?.InstanceConstructors.Where(each => each.Parameters.All(parameter => parameter.IsOptional || parameter.IsParams)).OrderBy(each => each.Parameters.Length).Take(1) ?? [];

    static ISymbol? Member(ITypeSymbol? type, string name, Func<ISymbol, bool> fits) =>
        type is null ? null : type.GetMembers(name).FirstOrDefault(fits) ?? Member(type.BaseType, name, fits);
}
