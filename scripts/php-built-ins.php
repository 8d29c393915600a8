<?php
// Lists the classes, functions and constants of the PHP that runs it, for the resolver. Use conda-forge's, which has most extensions:
//
//   php scripts/php-built-ins.php > src/extract/languages/php/resolver/built-in-data.ts
//
// A line has words. It starts with `function` or `const` and lists some of those, or with a class's kind and name. Then come
// `!` if it is final, `<Parent`, `+Interface`, and its own members. A member is `name():type`, `$name:type` or `NAME`, after
// a colon if it is static. The brackets have a mark for each parameter up to the last that is passed by reference:
// `_` for a value, `&` for a reference, and `*` for any number of references.

/** Only the types that can hold an object, an array or a string matter. */
function typeOf(?ReflectionType $type): string
{
    $names = array_diff(explode('|', ltrim((string) $type, '?')), ['null', 'void', 'bool', 'true', 'false', 'int', 'float']);
    return $type === null || $names === ['mixed'] ? '' : ':' . (implode('|', $names) ?: 'int');
}

function entryOf(ReflectionFunctionAbstract $function): string
{
    $marks = array_map(
        fn ($each) => $each->isPassedByReference() ? ($each->isVariadic() ? '*' : '&') : '_',
        $function->getParameters(),
    );
    $type = typeOf($function->getReturnType() ?? $function->getTentativeReturnType());
    return ($function->isStatic() ? ':' : '') . $function->name . '(' . rtrim(implode($marks), '_') . ')' . $type;
}

function lineOf(ReflectionClass $class): string
{
    $own = fn (array $members) => array_filter($members, fn ($each) => $each->class === $class->name && !$each->isPrivate());
    $parent = $class->getParentClass();
    return implode(' ', [
        $class->isInterface() ? 'Interface' : ($class->isEnum() ? 'Enum' : 'Class'),
        $class->name,
        ...($class->isFinal() ? ['!'] : []),
        ...($parent ? ["<$parent->name"] : []),
        ...array_map(fn ($name) => "+$name", array_diff($class->getInterfaceNames(), $parent ? $parent->getInterfaceNames() : [])),
        ...array_map(fn ($each) => $each->name . ($each->isEnumCase() ? ":$class->name" : ''), $own($class->getReflectionConstants())),
        ...array_map(fn ($each) => "\$$each->name" . typeOf($each->getType()), $own($class->getProperties())),
        ...array_map(entryOf(...), $own($class->getMethods())),
    ]);
}

$lines = [];
$extensions = get_loaded_extensions();
sort($extensions);
foreach ($extensions as $name) {
    $extension = new ReflectionExtension($name);
    $lists = ['function' => array_map(entryOf(...), $extension->getFunctions()), 'const' => array_keys($extension->getConstants())];
    foreach ($lists as $kind => $entries) {
        foreach (array_chunk($entries, 50) as $some) {
            $lines[] = "$kind " . implode(' ', $some);
        }
    }
    array_push($lines, ...array_values(array_map(lineOf(...), $extension->getClasses())));
}
echo '// Made by scripts/php-built-ins.php from PHP ', PHP_VERSION, ". Do not edit.\n";
echo "export const BUILT_INS: string = String.raw`\n", implode("\n", array_unique($lines)), "\n`;\n";
