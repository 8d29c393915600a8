export const csproj = (inner = '', sdk = 'Microsoft.NET.Sdk') => `<Project Sdk="${sdk}">${inner}</Project>`;
export const uses = (project) =>
  `<ItemGroup><ProjectReference Include="..\\${project}\\${project}.csproj" /></ItemGroup>`;

/** A solution of a library, a web application and their tests, whose packages are not restored. */
export const SHOP = {
  'Directory.Build.props': `
    <Project>
      <PropertyGroup><TargetFramework>net8.0</TargetFramework><ImplicitUsings>enable</ImplicitUsings></PropertyGroup>
      <Import Project="$(MSBuildThisFileDirectory)build/*.props" />
    </Project>`,
  'build/Flags.props': `
    <Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
      <Choose>
        <When Condition="$(MSBuildProjectName.EndsWith('Tests')) and !Exists('absent.txt')">
          <ItemGroup><Using Include="Shop.Money" Static="true" /><Using Include="Shop" /></ItemGroup>
        </When>
      </Choose>
    </Project>`,
  'Core/Core.csproj': csproj(`
    <PropertyGroup>
      <TargetFramework /><TargetFrameworks>netstandard2.0;net8.0;net472</TargetFrameworks><LangVersion>latest</LangVersion>
    </PropertyGroup>
    <PropertyGroup Condition="$([MSBuild]::IsTargetFrameworkCompatible('$(TargetFramework)', 'net6.0'))">
      <DefineConstants>$(DefineConstants);SPANS</DefineConstants>
    </PropertyGroup>
    <ItemGroup>
      <Compile Remove="old\\**" /><Compile Include="../Shared/*.cs" /><InternalsVisibleTo Include="Core.Tests" />
    </ItemGroup>`),
  'Core/Old/Gone.cs': 'class Gone { void Run() { Shop.Money.Round(1); } }',
  'Shared/Stamp.cs': 'static class Stamp { public static string Of() => Build.Name; }',
  'Core/Build.cs': 'static class Build { public const string Name = "core"; }',
  'Core/Store.cs': `
    namespace Shop;
    /// <summary>Keeps an <see cref="Item"/>.</summary>
    public interface IStore {
      void Save(Item item);
      int Count { get; }
      event Action Saved;
    }
    public abstract class Shelf(int size) : IDisposable {
      public int Size => size;
      public virtual void Clear() {}
      public void Dispose() {}
    }
    public class Disk(int slots) : Shelf(slots), IStore {
      int count;
      public void Save(Item item) { count++; Saved?.Invoke(); }
      public void Save(Item item, int times) {}
      int IStore.Count => count;
      public event Action Saved;
      public override void Clear() => base.Clear();
      public Item this[int at] => new("first", at);
      public string Label { get; set { count = value.Length; } }
    }
    public record Item(string Title, int Cost);
    public enum Size { Small, Large }
    public delegate void Handler(Item item);
    public class AuditAttribute(string why) : Attribute { public int Level { get; set; } }`,
  'Core/Money.cs': `\uFEFFnamespace Shop { public readonly struct Money(int cents) {\r
  public static Money operator +(Money a, Money b) => a;\r
  public static implicit operator Money(int cents) => new(cents);\r
  public static int Round(int é) => /* \u2028 */ Half(é);\r
  public static int Round(string text) => 0;\r
  internal static int Half(int amount) => amount;\r
} }`,
  'Core/Cart.cs': `
    namespace Shop;
    public partial class Cart {
      public Cart() : this(0) {}
      public Cart(int limit) {}
      public Cart(string owner) {}
      partial void Changed();
      public void Add(Item item) { Changed(); }
    }`,
  'Core/Cart.Totals.cs': `
    namespace Shop;
    partial class Cart : IComparable<Cart> {
      partial void Changed() {}
      public int Total() => 0;
      public int CompareTo(Cart other) => 0;
      public Walker GetEnumerator() => new();
      public class Walker { public Item Current => null; public bool MoveNext() => false; }
    }`,
  'Core/Extras.cs': `
    namespace Shop;
    public static class Extras {
      public static int Taxed(this Item item, int rate, params List<int> more) => item.Cost * rate;
      extension(Cart cart) {
        public bool IsEmpty => cart.Total() == 0;
      }
    }
    public class Box { public static Box Empty() => null; }
    public class Box<T> { public static Box<T> Empty() => null; }`,
  'Core/Till.cs': `
    namespace Shop;
    public class Till {
      [Audit("sale", Level = 2)]
      public int Sell(IStore store, Cart cart, object any) {
        using var disk = new Disk(3) { Label = nameof(Size.Large) };
        Item item = new("pen", Cost: 2);
        store.Save(item);
        disk.Save(disk[0], times: 2);
        disk?.Label = "sold";
        foreach (var each in cart) Note([each]);
        Money sum = 1;
        sum += sum;
        if (any is Item { Cost: > 1 } found && cart.IsEmpty) return found.Taxed(7);
        var (title, _) = item with { Cost = 3 };
        var pair = new { Title = title };
        Box<int>.Empty();
        return Twice(pair.Title.Length);
        int Twice(int n) => n * 2;
      }
      void Note(List<Item> items, bool async = false) { if (async) items ??= []; }
    #if SPANS && NET7_0_OR_GREATER
      void Fast() => Money.Round(1);
    #else
      void Slow(Disk disk) { Money.Round("1"); spare = 1; }
    #endif
      int spare;
      int Either() =>
    #if NETFRAMEWORK
        Money.Half(1);
    #else
        Money.Half(2);
    #endif
    }`,
  'Core.Tests/Core.Tests.csproj': csproj(
    `${uses('Core')}<ItemGroup><PackageReference Include="xunit" Version="2.9.0" /></ItemGroup>`,
  ),
  'Core.Tests/CartTests.cs': `
    using Xunit;
    public class CartTests {
      [Trait("a", "b"), Fact]
      public void Adds() { new Cart().Add(Faker.Item()); Round(Faker.Any()); Half(1); }
      void Unsure() { var cart = new Cart(Faker.Any()); }
      async Task Lists(HttpClient client) => await client.GetAsync("/api/Orders/7");
      async Task Places(HttpClient client) => await client.PostAsync("api/orders", null);
    }`,
  'Web/Web.csproj': csproj(
    `${uses('Core')}<ItemGroup><Compile Include="../shared/Stamp.cs" /></ItemGroup>`,
    'Microsoft.NET.Sdk.Web',
  ),
  'Web/Build.cs': 'static class Build { public const string Name = "web"; }',
  'Web/Program.cs': `
    var app = WebApplication.CreateBuilder(args).Build();
    app.MapGet("/total", (Shop.Cart cart) => cart.Total());
    app.MapGroup("/v1").WithTags("one").MapItems();
    app.MapControllerRoute("default", "{controller=Home}/{action=Index}/{id?}");
    app.Run();`,
  'Web/Items.cs': `
    static class Items {
      const string Root = "/items";
      public static void MapItems(this IEndpointRouteBuilder routes) {
        var group = routes.MapGroup(Root).RequireAuthorization();
        group.MapPost($"/{{id:int}}/{nameof(Copy)}", Copy);
        group.MapMethods("/", ["PUT", "PATCH"], Put);
      }
      public static void Lost(IEndpointRouteBuilder routes) => routes.MapDelete("/lost", Put);
      static void Copy(int id) {}
      static void Put() {}
      static void Mirror() => typeof(Shop.Till).GetMethod("Note");
    }`,
  'Web/Controllers.cs': `
    using Microsoft.AspNetCore.Mvc;
    [Route("api/[controller]")]
    public abstract class Api : ControllerBase { [HttpGet("ping")] public void Ping() {} }
    public class OrdersController : Api {
      [HttpGet("{id:int}")] public void Find(int id) {}
      [HttpPost] public void Place() {}
      [HttpPut, Route("[action]")] public void CloseAsync() {}
      [HttpGet("/health")] public void Health() {}
      [NonAction] public void Helper() {}
    }
    public class HomeController : Controller {
      public void Index() {}
      [HttpGet] public void Edit() {}
      [HttpPost] public void Edit(string name) {}
      void Hidden() {}
    }
    public class PlayerController { public void Jump() {} }`,
  'Web/Views/Home/Index.cshtml': '<p>@Model.Jump()</p>',
  'Web/Counter.razor': '<b>Shown</b> @if (true) { step(); }',
  'Web/Counter.razor.cs': 'public partial class Counter { void step() {} void Shown() {} }',
};
