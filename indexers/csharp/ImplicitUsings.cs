namespace Lodegraph;

/// <summary>The namespaces that each SDK imports into every file, if a project turns that on.</summary>
static class ImplicitUsings
{
    public static readonly string[] Plain =
        ["System", "System.Collections.Generic", "System.IO", "System.Linq", "System.Net.Http", "System.Threading", "System.Threading.Tasks"];

    static readonly string[] Extensions =
        ["Microsoft.Extensions.Configuration", "Microsoft.Extensions.DependencyInjection", "Microsoft.Extensions.Logging"];

    static readonly string[] Web =
        ["System.Net.Http.Json", "Microsoft.AspNetCore.Builder", "Microsoft.AspNetCore.Hosting", "Microsoft.AspNetCore.Http", "Microsoft.AspNetCore.Routing"];

    public static IEnumerable<string> Of(ProjectFile project)
    {
        var names = Plain.ToList();
        var isHosted = project.Uses("Web") || project.Uses("Worker");
        if (isHosted || project.Uses("BlazorWebAssembly")) names.AddRange(Extensions);
        if (isHosted) names.Add("Microsoft.Extensions.Hosting");
        if (project.Uses("Web")) names.AddRange(Web);
        if (project.Properties.Is("UseWindowsForms", "true")) names.AddRange(["System.Drawing", "System.Windows.Forms"]);
        if (project.Properties.Is("UseWPF", "true")) names.RemoveAll(name => name is "System.IO" or "System.Net.Http");
        if (project.Framework.Identifier == Framework.Classic) names.Remove("System.Net.Http");
        return names;
    }
}
