global using System;
global using System.Collections.Concurrent;
global using System.Collections.Generic;
global using System.IO;
global using System.Linq;
global using System.Text;
global using System.Text.Json;
global using System.Text.RegularExpressions;
global using Microsoft.CodeAnalysis;
global using Microsoft.CodeAnalysis.CSharp;
global using Microsoft.CodeAnalysis.CSharp.Syntax;
using System.Threading;

namespace Lodegraph;

/// <summary>Paths in the repository are from its root, with slashes. The others are absolute.</summary>
/// <param name="Sources">The files that the graph has.</param>
/// <param name="Assets">Where each restored project's project.assets.json really is.</param>
/// <param name="Before">After an edit, the earlier texts of the edited files. Without it, all sources are indexed.</param>
record Request(string Root, string[] Sources, Dictionary<string, string> Assets, Dictionary<string, string>? Before);

/// <param name="Unrestored">The projects that lack a package.</param>
/// <param name="Faults">What is wrong with a project file, by its path.</param>
record Answer(Document[] Documents, string[] Unrestored, SortedDictionary<string, string> Faults);

/// <summary>
/// Says what each name in some C# files refers to. It answers each line of JSON with one, and ends with its input.
/// An answer depends only on the request and the files. What is kept in between just saves time.
/// It is compiled by the user's SDK, so it keeps to C# 12 and to the Roslyn of .NET 8.
/// </summary>
static class Program
{
    /// <summary>Binding recurses as deeply as the code is nested.</summary>
    const int StackBytes = 256 << 20;
    const int MaxThreads = 8;

    static readonly JsonSerializerOptions Json = new(JsonSerializerDefaults.Web);

    /// <summary>Its argument is the SDK's folder of reference packs.</summary>
    static void Main(string[] args)
    {
        var lines = new BlockingCollection<string>();
        Start(() => Serve(new Workspace(new Libraries(args[0])), lines));
        // This thread only reads, so that the end of the input is noticed in the middle of any work.
        using var input = new StreamReader(Console.OpenStandardInput(), Encoding.UTF8);
        while (input.ReadLine() is { } line) lines.Add(line);
    }

    static void Serve(Workspace workspace, BlockingCollection<string> lines)
    {
        using var output = Console.OpenStandardOutput();
        try
        {
            foreach (var line in lines.GetConsumingEnumerable())
            {
                JsonSerializer.Serialize(output, AnswerTo(JsonSerializer.Deserialize<Request>(line, Json)!, workspace), Json);
                output.WriteByte((byte)'\n');
                output.Flush();
            }
        }
        catch (Exception error)
        {
            Console.Error.WriteLine($"error: {error}");
            Environment.Exit(1);
        }
    }

    static Answer AnswerTo(Request request, Workspace workspace)
    {
        workspace.Refresh(request);
        var wanted = request.Before is null ? request.Sources : workspace.AffectedBy(request.Before).Intersect(request.Sources);
        var files = wanted.Select(path => (Path: path, Views: workspace.ViewsOf(path))).Where(file => file.Views.Length > 0).ToArray();
        var symbols = new Symbols(workspace, request.Sources.ToHashSet());
        var documents = new Document?[files.Length];
        InParallel(files.Length, at => documents[at] = Index(files[at].Path, files[at].Views, symbols));
        return new Answer(documents.OfType<Document>().ToArray(), workspace.Unrestored, workspace.Faults);
    }

    /// <summary>A file that several projects compile has the meanings that it has in any of them.</summary>
    static Document? Index(string path, (Compilation, SyntaxTree)[] views, Symbols symbols)
    {
        try
        {
            var document = new DocumentBuilder(path);
            foreach (var (compilation, tree) in views) new Names(compilation.GetSemanticModel(tree), symbols, document).Collect();
            return document.Build();
        }
        catch (Exception error)
        {
            Console.Error.WriteLine($"{path} was left out: {error}");
            return null;
        }
    }

    public static void InParallel(int count, Action<int> work)
    {
        var last = -1;
        void Take()
        {
            for (int at; (at = Interlocked.Increment(ref last)) < count;) work(at);
        }
        var helpers = Math.Clamp(Math.Min(count, Environment.ProcessorCount), 1, MaxThreads) - 1;
        var threads = Enumerable.Range(0, helpers).Select(_ => Start(Take)).ToList();
        Take();
        threads.ForEach(thread => thread.Join());
    }

    static Thread Start(ThreadStart work)
    {
        var thread = new Thread(work, StackBytes) { IsBackground = true };
        thread.Start();
        return thread;
    }
}
