using Microsoft.CodeAnalysis.Text;

namespace Lodegraph;

/// <summary>Finds what one file declares and refers to. A name that cannot be resolved gets no occurrence.</summary>
sealed class Names(SemanticModel model, Symbols symbols, DocumentBuilder document)
{
    /// <summary>For a name that the language gives a meaning, and that stands for nothing in the graph.</summary>
    const string Label = "local label";

    public void Collect()
    {
        foreach (var node in model.SyntaxTree.GetRoot().DescendantNodes())
        {
            if (node is SimpleNameSyntax name) Refer(name);
            else if (KeywordOf(node) is { RawKind: not 0 } keyword) Construct(keyword, node);
            else if (NameOf(node) is { RawKind: not 0, IsMissing: false } declared) Define(declared, node);
            var implied = ImpliedUses.Of(node, model).OfType<ISymbol>().Where(Symbols.IsWritten);
            foreach (var symbol in implied) Add(ImpliedUses.PlaceOf(node), symbol);
        }
    }

    void Add(TextSpan span, ISymbol? symbol, bool isDefinition = false) =>
        document.Add(span, symbol is null ? null : symbols.Of(symbol, model.SyntaxTree), isDefinition);

    void Refer(SimpleNameSyntax name)
    {
        var span = name.Identifier.Span;
        if (span.IsEmpty || (name.IsVar && name.Parent is VariableDeclarationSyntax or DeclarationExpressionSyntax or ForEachStatementSyntax)) return;
        if (name.Parent is NameEqualsSyntax { Parent: not AttributeArgumentSyntax } or NameColonSyntax { Parent: ArgumentSyntax or AttributeArgumentSyntax }
            || (name.Parent is AliasQualifiedNameSyntax alias && alias.Alias == name))
        {
            document.Add(span, Label);
            return;
        }
        SyntaxNode whole = name.Parent is QualifiedNameSyntax or AliasQualifiedNameSyntax && name.Span.End == name.Parent.Span.End ? name.Parent : name;
        if (whole.Parent is ObjectCreationExpressionSyntax or AttributeSyntax or PrimaryConstructorBaseTypeSyntax)
        {
            Construct(name.Identifier, whole.Parent);
            return;
        }
        var info = model.GetSymbolInfo(name);
        // `nameof(Save)` names every overload.
        foreach (var each in info.CandidateReason == CandidateReason.MemberGroup ? info.CandidateSymbols : []) Add(span, each);
        var symbol = Chosen(info, ArgumentCountOf(name));
        if (symbol is IParameterSymbol { DeclaringSyntaxReferences: [] } or IFieldSymbol { AssociatedSymbol: IPropertySymbol }) AddUnwritten(name);
        else Add(span, symbol);
        // Type arguments that are inferred have no syntax of their own.
        if (name is IdentifierNameSyntax && symbol is IMethodSymbol { IsGenericMethod: true })
            foreach (var each in ImpliedUses.OfTypeArguments(symbol).Where(Symbols.IsWritten)) Add(ImpliedUses.PlaceOf(name), each);
    }

    /// <summary>`value` and `field` in an accessor, and `args` in top-level statements, are variables of the code around them.</summary>
    void AddUnwritten(SimpleNameSyntax name)
    {
        var start = name.FirstAncestorOrSelf<AccessorDeclarationSyntax>()?.SpanStart ?? 0;
        document.Add(new TextSpan(start, 0), $"local {name}{start}", isDefinition: true);
        document.Add(name.Identifier.Span, $"local {name}{start}");
    }

    /// <summary>
    /// An argument of an unknown type, as from a package that is missing, makes overload resolution fail. If only one member has
    /// the name and it takes that many arguments, no other can be meant.
    /// </summary>
    static ISymbol? Chosen(SymbolInfo info, int? arguments)
    {
        if (info.Symbol is not null) return info.Symbol;
        var isSure = info.CandidateReason is CandidateReason.OverloadResolutionFailure or CandidateReason.LateBound
            or CandidateReason.NotAValue or CandidateReason.NotAVariable or CandidateReason.NotCreatable;
        return isSure && info.CandidateSymbols is [var only] && Takes(only, arguments) ? only : null;
    }

    static bool Takes(ISymbol symbol, int? arguments) =>
        symbol is not IMethodSymbol { Parameters: var all } || arguments is null
        || (arguments >= all.Count(each => !each.IsOptional && !each.IsParams) && (arguments <= all.Length || all is [.., { IsParams: true }]));

    static int? ArgumentCountOf(SimpleNameSyntax name)
    {
        var isMember = name.Parent is MemberBindingExpressionSyntax || (name.Parent as MemberAccessExpressionSyntax)?.Name == name;
        return ((isMember ? name.Parent! : name).Parent as InvocationExpressionSyntax)?.ArgumentList.Arguments.Count;
    }

    /// <summary>The name or keyword of a construction refers to the constructor, or to the type if the code has no such constructor.</summary>
    void Construct(SyntaxToken token, SyntaxNode node)
    {
        var info = model.GetSymbolInfo(node);
        var arguments = node switch
        {
            AttributeSyntax attribute => attribute.ArgumentList?.Arguments.Count(each => each.NameEquals is null),
            _ => node.ChildNodes().OfType<ArgumentListSyntax>().FirstOrDefault()?.Arguments.Count,
        };
        var fitting = info.CandidateSymbols.OfType<IMethodSymbol>().Where(each => Takes(each, arguments ?? 0)).ToList();
        var chosen = info.Symbol as IMethodSymbol ?? (fitting is [var only] ? only : null);
        var type = (chosen ?? info.CandidateSymbols.FirstOrDefault() as IMethodSymbol)?.ContainingType
            ?? model.GetTypeInfo(node is BaseTypeSyntax parent ? parent.Type : node).Type;
        var isNamed = token.IsKind(SyntaxKind.IdentifierToken);
        if (chosen is not null && Symbols.IsWritten(chosen)) Add(token.Span, chosen);
        else if (chosen is not null || type is not INamedTypeSymbol named || !named.InstanceConstructors.Any(Symbols.IsWritten))
        {
            if (node is not ConstructorInitializerSyntax) Add(token.Span, type);
        }
        // An occurrence that is wider than the name counts as a use of the type, and leaves the call unresolved.
        else if (isNamed && node is not BaseTypeSyntax) Add(new TextSpan(token.SpanStart, token.Span.Length + 1), type);
        // No name could be left unresolved here, so each constructor that may run counts.
        else foreach (var each in fitting.Where(Symbols.IsWritten).DefaultIfEmpty<ISymbol>(type)) Add(token.Span, each);
    }

    void Define(SyntaxToken name, SyntaxNode node)
    {
        if ((node is ParameterListSyntax ? PrimaryConstructorOf(node.Parent!) : model.GetDeclaredSymbol(node)) is not { } symbol) return;
        var isPositional = node is ParameterSyntax { Parent.Parent: RecordDeclarationSyntax };
        if (node is TupleElementSyntax) document.Add(name.Span, Label);
        else Add(name.Span, symbol, isDefinition: !isPositional);
        if (node is DestructorDeclarationSyntax finalizer) Add(finalizer.Identifier.Span, symbol.ContainingType);
        if (isPositional) DefinePositional(name, symbol);
        Relate(symbol);
    }

    /// <summary>The name of a record's parameter defines a property, so the parameter is defined just before it.</summary>
    void DefinePositional(SyntaxToken name, ISymbol parameter)
    {
        Add(new TextSpan(name.SpanStart, 0), parameter, isDefinition: true);
        foreach (var property in parameter.ContainingType.GetMembers(parameter.Name).Where(each => each.Locations.SequenceEqual(parameter.Locations)))
        {
            Add(name.Span, property, isDefinition: true);
            Relate(property);
        }
    }

    ISymbol? PrimaryConstructorOf(SyntaxNode type) =>
        (model.GetDeclaredSymbol(type) as INamedTypeSymbol)?.InstanceConstructors
            .FirstOrDefault(each => !each.IsImplicitlyDeclared && each.DeclaringSyntaxReferences.Any(place => place.GetSyntax() == type));

    void Relate(ISymbol member)
    {
        var (overridden, explicitly) = member switch
        {
            IMethodSymbol method => (method.OverriddenMethod, method.ExplicitInterfaceImplementations),
            IPropertySymbol property => (property.OverriddenProperty, property.ExplicitInterfaceImplementations),
            IEventSymbol @event => ((ISymbol?)@event.OverriddenEvent, (IEnumerable<ISymbol>?)@event.ExplicitInterfaceImplementations),
            _ => (null, null),
        };
        if (explicitly is null || symbols.Of(member, model.SyntaxTree) is not { } own) return;
        var (type, whole) = (member.ContainingType, (member as IMethodSymbol)?.PartialDefinitionPart ?? member);
        var implicitly = type.AllInterfaces.SelectMany(each => each.GetMembers(member.Name))
            .Where(each => SymbolEqualityComparer.Default.Equals(type.FindImplementationForInterfaceMember(each), whole));
        foreach (var each in explicitly.Concat(implicitly).Append(overridden).OfType<ISymbol>())
            if (symbols.Of(each, model.SyntaxTree) is { } other) document.Relate(own, other);
    }

    static SyntaxToken KeywordOf(SyntaxNode node) => node switch
    {
        ImplicitObjectCreationExpressionSyntax creation => creation.NewKeyword,
        ConstructorInitializerSyntax initializer => initializer.ThisOrBaseKeyword,
        _ => default,
    };

    /// <summary>The token that a declaration is placed at, as in `syntax.ts`.</summary>
    static SyntaxToken NameOf(SyntaxNode node) => node switch
    {
        ParameterListSyntax { Parent: TypeDeclarationSyntax } list => list.OpenParenToken,
        IndexerDeclarationSyntax indexer => indexer.ThisKeyword,
        OperatorDeclarationSyntax @operator => @operator.OperatorKeyword,
        ConversionOperatorDeclarationSyntax conversion => conversion.OperatorKeyword,
        DestructorDeclarationSyntax finalizer => finalizer.TildeToken,
        ExpressionSyntax or ArgumentSyntax => default,
        _ => node.ChildTokens().FirstOrDefault(token => token.IsKind(SyntaxKind.IdentifierToken)),
    };
}
