import { expect, onTestFinished, test, vi } from 'vitest';
import { indexer } from '../../../src/extract/languages/java/indexer.ts';
import { answersOn, expectWhole } from '../../support/answers.ts';
import { check } from '../../support/graph.ts';
import { needs } from '../../support/languages.ts';

const FILES = {
  'pom.xml': `
    <project>
      <modelVersion>4.0.0</modelVersion>
      <groupId>com.acme</groupId><artifactId>shop</artifactId><version>1.0.0</version>
      <properties>
        <maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target>
        <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
      </properties>
    </project>`,
  'src/main/java/shop/Shapes.java': `
    package shop;

    interface Shape {
      int LIMIT = 3;
      double area();
    }

    interface Solid extends Shape {}

    @interface Marked { String value(); }

    class Base implements Shape {
      protected double side;
      Base(double side) { this.side = side; }
      public double area() { return side; }
      private void reset() {}
    }

    class Middle extends Base {
      Middle(double size) { super(size); }
    }

    /** Has four sides. */
    class Square extends Middle {
      Square() { this(1); }
      Square(double width) { super(width); }
      @Override public double area() { return super.area() * 2; }
      @Override public String toString() { return "square"; }
      void reset() {}
    }

    class Plain {}

    enum Unit {
      METRE(1), FOOT(3) { int steps() { return 0; } };
      private final int factor;
      Unit(int factor) { this.factor = factor; }
      int steps() { return factor; }
    }

    record Report(String title, double total) implements Shape {
      public double area() { return total; }
    }

    record Span(int from) {
      Span { Math.abs(from); }
    }`,
  'src/main/java/shop/Log.java': `
    package shop;

    class Log {
      void add(String text) {}
      void add(int code, String... more) {}
    }`,
  'src/main/java/shop/Use.java': `
    package shop;

    import static java.lang.Math.max;
    import java.util.List;

    public class Use {
      static double measure(Shape shape) { return shape.area(); }

      @Marked(value = "a")
      static double build(double width, boolean big) {
        Square square = new Square(big ? width : Shape.LIMIT);
        return measure(square);
      }

      static String record(String heading, Log log) {
        log.add(heading);
        log.add(max(1, 2), heading, "b");
        new Plain();
        return new Report(heading, 1).title();
      }

      static Shape make(double fixed) {
        return new Shape() { public double area() { return fixed; } };
      }

      static void each(List<Shape> shapes) {
        shapes.forEach(shape -> { measure(shape); });
        shapes.stream().map(Use::measure).map(Square::new);
      }

      static int kind(Object thing, Unit unit, int[] sizes) {
        outer:
        for (int size : sizes) if (thing instanceof Square found) { found.reset(); break outer; }
        Object type = Plain.class;
        return switch (unit) { case METRE -> sizes.length; default -> { yield Unit.FOOT.steps(); } };
      }
    }`,
  'src/main/java/shop/Wide.java':
    'package shop;\r\nclass Wide {\r\n\tObject wide() { return "😀漢字" + Use.make(1); }\r\n\tvoid tabs(Log log) {\r\n\t\tint\tcode\t= 1;\tlog.add(code);\r\n  \tUse.make(2);\r\n\t  Use.each(null);\tUse.measure(null);\r\n    Use.kind(null,\tUnit.METRE, null);\r\n\t}\r\n\tint\tlast()\t{ return 1; }\r\n\tint next() { return last(); }\r\n}\r\n',
  'src/test/java/shop/UseTest.java': `
    package shop;

    class UseTest {
      void builds() { Use.build(2, true); }
    }`,
};

const FACTS = `
  Interface shop.Marked
  Enum shop.Unit
  EnumCase shop.Unit.METRE
  Const shop.Shape.LIMIT
  Property shop.Report.title
  Method shop.Base.constructor
  not Method shop.Plain.constructor
  shop.Solid -extends-> shop.Shape
  shop.Square -extends-> shop.Middle
  not shop.Square -extends-> shop.Base
  not shop.Square -implements-> shop.Shape
  shop.Report -implements-> shop.Shape
  shop.Base.area -overrides-> shop.Shape.area
  shop.Square.area -overrides-> shop.Base.area
  not shop.Base.area -overrides-> shop.Square.area
  not shop.Square.area -overrides-> shop.Shape.area
  not shop.Square.reset -overrides-> shop.Base.reset
  shop.Square.toString -overrides-> java.lang.Object.toString
  shop.Report.area -overrides-> shop.Shape.area
  shop.Use.measure.shape -type_hint-> shop.Shape
  src/main/java/shop/Use.java -imports-> java.lang.Math.max

  shop.Square.area#area() -calls-> shop.Base.area
  not Property shop.Square.super
  shop.Middle.constructor#super() -calls-> shop.Base.constructor
  shop.Use.build -calls-> shop.Square
  shop.Use.build#Square() -argument 0-> shop.Use.build#=?:()
  shop.Use.build#square -type_of-> shop.Square
  shop.Use.build#Marked() -calls-> shop.Marked
  shop.Use.record#Plain() -calls-> shop.Plain
  shop.Use.record#title() -argument 0-> shop.Use.record#heading
  shop.Use.record -reads-> shop.Report.title
  shop.Span.constructor -reads-> shop.Span.from
  shop.Unit.METRE -calls-> shop.Unit.constructor
  shop.Unit.FOOT -calls-> shop.Unit.constructor
  shop.Unit.FOOT.(anonymous).steps -overrides-> shop.Unit.steps
  shop.Use.make.(anonymous) -implements-> shop.Shape
  shop.Use.make.(anonymous).area -overrides-> shop.Shape.area
  shop.Use.make.(anonymous).area -assigned_from-> shop.Use.make#fixed
  shop.Use.each -reads-> shop.Use.measure
  shop.Use.each -reads-> shop.Square.constructor
  shop.Use.kind#found -assigned_from-> shop.Use.kind#thing
  shop.Use.kind#reset() -receiver-> shop.Use.kind#found
  shop.Use.kind#(expression) -assigned_from-> shop.Use.kind#=steps()

  shop.Wide.wide#make() -calls-> shop.Use.make
  shop.Wide.tabs#add() -argument 0-> shop.Wide.tabs#code
  shop.Wide.tabs#make() -calls-> shop.Use.make
  shop.Wide.tabs#measure() -calls-> shop.Use.measure
  shop.Wide.tabs -reads-> shop.Unit.METRE
  shop.Wide.next -calls-> shop.Wide.last
  not gap syntax_error`;

test('the graph of Java, and the queries on it', async (context) => {
  needs(context, 'Java');
  const graph = await check(FILES, FACTS);
  expectWhole(graph, ['Trait', 'Function', 'uses_trait'], ['super', 'this']);
  expect(graph.unresolved).toEqual([]);

  const ask = answersOn(graph);
  expect(await ask.callers('src/main/java/shop/Log.java:4')).toEqual(['shop.Use.record']);
  expect(await ask.callers('src/main/java/shop/Log.java:5')).toEqual(['shop.Use.record', 'shop.Wide.tabs']);
  expect(await ask.flow('Base.side', 'UP')).toContain('operand Shape.LIMIT');
  expect(await ask.flow('Use.record.heading', 'DOWN')).toEqual(
    expect.arrayContaining(['parameter String... more', 'property new Report(heading, 1).title()']),
  );
  expect((await ask.flow('each.shapes', 'DOWN')).slice(0, 2)).toEqual(['callback shape', 'parameter Shape shape']);
  const { affected, tests } = await ask.impact('Base.area');
  expect(affected).toContain('shop.UseTest.builds (test)');
  expect(affected).not.toContain('shop.Middle.constructor');
  expect(tests).toEqual(['src/test/java/shop/UseTest.java']);
  expect(await ask.context('Use.build')).toContain(' Use.measure(shape: square)');
});

test('a Maven build on Windows fails with its cause, and Gradle is still run', async () => {
  const run = vi.fn();
  const tool = await indexer.find({ env: {}, onPath: async (program) => ({ program, output: '' }), run });
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  onTestFinished(() => platform.mockRestore());
  const index = (manifest) => tool.index({ module: { folder: '' }, files: { settings: [manifest] } });
  await expect(index('pom.xml')).rejects.toThrow('cannot run Maven on Windows');
  await index('build.gradle');
  expect(run).toHaveBeenCalledOnce();
});
