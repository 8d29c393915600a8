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
            // The graph takes all that lies inside a type for a type's name.
            GenericNameSyntax => node.AncestorsAndSelf().TakeWhile(IsPartOfType).Last().GetLastToken().GetNextToken(),
            _ => node.GetFirstToken(),
        };
        while (token.RawKind != 0 && !SyntaxFacts.IsPunctuation(token.Kind())) token = token.GetNextToken();
        return token.Span;
    }

    /// <summary>Generic code may make a `new T()`. That counts as a call where the type is given for `T`.</summary>
    public static IEnumerable<ISymbol> OfTypeArguments(ISymbol? generic)
    {
        var given = generic switch
        {
            IMethodSymbol { MethodKind: MethodKind.Constructor, ContainingType: var type } => type.TypeParameters.Zip(type.TypeArguments),
            IMethodSymbol method => method.TypeParameters.Zip(method.TypeArguments),
            INamedTypeSymbol type => type.TypeParameters.Zip(type.TypeArguments),
            _ => [],
        };
        return given.Where(each => each.First.HasConstructorConstraint || (each.First.HasValueTypeConstraint && generic!.Locations.Any(place => place.IsInSource)))
            .SelectMany(each => (each.Second as INamedTypeSymbol)?.InstanceConstructors.Where(constructor => constructor.Parameters.IsEmpty) ?? []);
    }

    static bool IsPartOfType(SyntaxNode node) => node is TypeSyntax or TypeArgumentListSyntax or TupleElementSyntax or BaseTypeSyntax or BaseListSyntax;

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
            ElementAccessExpressionSyntax or ElementBindingExpressionSyntax or ImplicitElementAccessSyntax => OfElement(node, model),
            ListPatternSyntax when model.GetOperation(node) is IListPatternOperation list => [list.LengthSymbol, list.IndexerSymbol],
            SlicePatternSyntax => [(model.GetOperation(node) as ISlicePatternOperation)?.SliceSymbol],
            SpreadElementSyntax spread => OfSpread(spread, model),
            InterpolatedStringExpressionSyntax => OfHandler(node, model),
            GenericNameSyntax => OfTypeArguments(model.GetSymbolInfo(node).Symbol),
            WithExpressionSyntax when model.GetTypeInfo(node).Type is INamedTypeSymbol { IsRecord: true, IsValueType: false } copied =>
                copied.InstanceConstructors.Where(each => each.Parameters is [var only] && SymbolEqualityComparer.Default.Equals(only.Type, copied)),
            FixedStatementSyntax pin => pin.Declaration.Variables.Select(each => each.Initializer?.Value).OfType<ExpressionSyntax>()
                .Select(value => Callable(model.GetTypeInfo(value).Type, "GetPinnableReference", node, model)),
            SelectOrGroupClauseSyntax or OrderingSyntax => Meant(model.GetSymbolInfo(node)),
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

    /// <summary>`items[^1]` and `items[1..]` make do with a length, and an indexer or `Slice` that takes numbers.</summary>
    static IEnumerable<ISymbol?> OfElement(SyntaxNode access, SemanticModel model) =>
        access.ChildNodes().OfType<BracketedArgumentListSyntax>().Last().Arguments is [var only]
        && model.GetTypeInfo(only.Expression).ConvertedType?.Name is "Index" or "Range"
        && model.GetOperation(access) is IImplicitIndexerReferenceOperation implied
            ? [implied.LengthSymbol, implied.IndexerSymbol]
            : Meant(model.GetSymbolInfo(access));

    /// <summary>Roslyn does not say how `[.. items]` is enumerated, so this looks it up as `foreach` does.</summary>
    static IEnumerable<ISymbol?> OfSpread(SpreadElementSyntax spread, SemanticModel model)
    {
        var start = Callable(model.GetTypeInfo(spread.Expression).Type, "GetEnumerator", spread, model);
        var walker = start?.ReturnType;
        var isDisposed = walker is not null && (walker.IsRefLikeType || walker.AllInterfaces.Any(each => each.SpecialType == SpecialType.System_IDisposable));
        return [start, Callable(walker, "MoveNext", spread, model), Member(walker, "Current", _ => true), isDisposed ? Callable(walker, "Dispose", spread, model) : null];
    }

    /// <summary>A string that is given for a handler makes one, and appends each of its parts.</summary>
    static IEnumerable<ISymbol?> OfHandler(SyntaxNode text, SemanticModel model)
    {
        var whole = text;
        while (whole.Parent is ParenthesizedExpressionSyntax or CastExpressionSyntax || whole.Parent.IsKind(SyntaxKind.AddExpression)) whole = whole.Parent!;
        // Operations are costly, and most strings have no handler of the repository's.
        if (model.GetTypeInfo(whole).ConvertedType is not { DeclaringSyntaxReferences.Length: > 0 }) return [];
        var around = model.GetOperation(text);
        while (around is IInterpolatedStringOperation or IInterpolatedStringAdditionOperation) around = around.Parent;
        if (around is not IInterpolatedStringHandlerCreationOperation handler) return [];
        var appends = handler.Content.Descendants().OfType<IInterpolatedStringAppendOperation>().Where(each => each.Syntax.Parent == text);
        return [(handler.HandlerCreation as IObjectCreationOperation)?.Constructor, .. appends.Select(each => (each.AppendCall as IInvocationOperation)?.TargetMethod)];
    }

    /// <summary>The method or extension that a call without arguments would run at a place.</summary>
    static IMethodSymbol? Callable(ITypeSymbol? type, string name, SyntaxNode place, SemanticModel model) =>
        type is null or IPointerTypeSymbol ? null : model.LookupSymbols(place.SpanStart, type, name, includeReducedExtensionMethods: true).OfType<IMethodSymbol>()
            .Where(each => each.Parameters.All(parameter => parameter.IsOptional || parameter.IsParams)).OrderBy(each => each.IsExtensionMethod).FirstOrDefault();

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
