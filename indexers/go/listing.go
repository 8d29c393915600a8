package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

// Windows limits the length of a command line.
const packagesPerCommand = 200

// A listing is what the go command knows of a module: its packages, their tests, and all that those import.
type listing struct {
	Key string
	// Packages is keyed by ImportPath.
	Packages map[string]*goPackage
	HasCycle bool
	MadeAt   time.Time
	// Watched has the files and folders that the listing follows from, and Stamps the files that were in them.
	Watched []string
	Stamps  map[string]stamp
}

// A goPackage has some of the fields of `go list`, and then our own.
type goPackage struct {
	// ImportPath ends with " [p.test]" if the package is compiled anew for the tests of p, which ForTest then names.
	ImportPath, ForTest string
	Name, Dir           string
	GoFiles, CgoFiles   []string
	Imports             []string
	ImportMap           map[string]string
	Module              *module
	// Export is the file of a library's compiled declarations. Without one, the package is checked from source.
	Export string

	// IsLocal is for the repository's code, unless it is vendored, and IsOwn for that of the module being indexed.
	IsLocal, IsOwn bool
}

type module struct {
	Path, Version, Dir string
	Replace            *module
}

// list asks the go command, has it compile the libraries, and keeps the outcome.
func list(asked request, folder string) (*listing, error) {
	fields := "-json=ImportPath,ForTest,Name,Dir,GoFiles,CgoFiles,Imports,ImportMap,Module"
	all, err := goList(asked.Go, fields, "-test", "./...")
	if err != nil {
		return nil, err
	}
	listed := &listing{Key: asked.Key, Packages: map[string]*goPackage{}, MadeAt: time.Now()}
	for _, each := range all {
		inside, err := filepath.Rel(asked.Root, each.Dir)
		isInModule := each.Module != nil && each.Module.Dir != ""
		each.IsLocal = isInModule && err == nil && filepath.IsLocal(inside) && !isVendored(inside)
		each.IsOwn = each.IsLocal && each.Module.Dir == folder
		if each.isTestProgram() {
			each.GoFiles = nil
		}
		listed.Packages[each.ImportPath] = each
	}

	libraries := listed.compilable()
	for len(libraries) > 0 {
		some := libraries[:min(len(libraries), packagesPerCommand)]
		libraries = libraries[len(some):]
		compiled, err := goList(asked.Go, append([]string{"-json=ImportPath,Export", "-export", "--"}, some...)...)
		if err != nil {
			return nil, err
		}
		for _, each := range compiled {
			if known := listed.Packages[each.ImportPath]; known != nil {
				known.Export = each.Export
			}
		}
	}
	listed.watch(asked.Root, folder)
	text, err := json.Marshal(listed)
	if err != nil {
		return nil, err
	}
	return listed, os.WriteFile(asked.Listing, text, 0o600)
}

// compilable gives the libraries that source code imports. A library that imports a local package counts as source
// code, as both must see the same types. It also drops the imports that close a cycle.
func (l *listing) compilable() []string {
	isOpen, isSource := map[string]bool{}, map[string]bool{}
	var libraries []string
	var visit func(each *goPackage)
	visit = func(each *goPackage) {
		id := each.ImportPath
		if _, isSeen := isOpen[id]; isSeen {
			return
		}
		isOpen[id], isSource[id] = true, each.IsLocal
		each.Imports = slices.DeleteFunc(each.Imports, func(other string) bool {
			l.HasCycle = l.HasCycle || isOpen[other]
			return isOpen[other] || l.Packages[other] == nil
		})
		for _, other := range each.Imports {
			visit(l.Packages[other])
			isSource[id] = isSource[id] || isSource[other]
		}
		isOpen[id] = false
		for _, other := range each.Imports {
			if isSource[id] && !isSource[other] && !l.Packages[other].isMissing() {
				libraries = append(libraries, other)
			}
		}
	}
	for _, each := range l.own() {
		visit(each)
	}
	slices.Sort(libraries)
	return slices.Compact(libraries)
}

// own gives the module's packages and those of their tests, in a fixed order.
func (l *listing) own() []*goPackage {
	var own []*goPackage
	for _, each := range l.Packages {
		if each.IsOwn && (each.ForTest == "" || each.isTest()) {
			own = append(own, each)
		}
	}
	slices.SortFunc(own, func(a, b *goPackage) int { return strings.Compare(a.ImportPath, b.ImportPath) })
	return own
}

func (p *goPackage) path() string {
	path, _, _ := strings.Cut(p.ImportPath, " ")
	return path
}

func (p *goPackage) files() []string {
	var files []string
	for _, name := range append(slices.Clone(p.GoFiles), p.CgoFiles...) {
		files = append(files, filepath.Join(p.Dir, name))
	}
	return files
}

func (p *goPackage) isMissing() bool {
	return len(p.GoFiles)+len(p.CgoFiles) == 0
}

// isTest is true of a package with its test files, and of the package of its external tests.
func (p *goPackage) isTest() bool {
	return p.ForTest != "" && (p.path() == p.ForTest || p.path() == p.ForTest+"_test")
}

// isTestProgram is true of the main package that the go command writes into its cache to run tests.
func (p *goPackage) isTestProgram() bool {
	return p.Name == "main" && strings.HasSuffix(p.ImportPath, ".test") &&
		(len(p.GoFiles) == 0 || filepath.IsAbs(p.GoFiles[0]) || p.GoFiles[0] == "_testmain.go")
}

// isHomeOf picks, of the packages that have a file, the one that speaks for it.
func (p *goPackage) isHomeOf(file string) bool {
	if isTestFile(file) {
		return p.IsOwn && p.isTest()
	}
	return p.IsOwn && p.ForTest == ""
}

func isTestFile(path string) bool {
	return strings.HasSuffix(path, "_test.go")
}

func isVendored(relative string) bool {
	return strings.Contains("/"+filepath.ToSlash(relative), "/vendor/")
}

// otherToolchain gives the version of Go that the module makes the go command switch to, unless this program was
// compiled with the same release. It would know neither the syntax nor the export data of a later one.
func otherToolchain(program string) (string, error) {
	output, err := goCommand(program, "env", "GOVERSION")
	release := regexp.MustCompile(`go1\.\d+`)
	if err != nil || release.FindString(string(output)) == release.FindString(runtime.Version()) {
		return "", err
	}
	version, _, _ := strings.Cut(strings.TrimSpace(string(output)), " ")
	return version, nil
}

func goList(program string, arguments ...string) ([]*goPackage, error) {
	// With a profile, each program would have its own copy of every package.
	output, err := goCommand(program, append([]string{"list", "-e", "-deps", "-buildvcs=false", "-pgo=off"}, arguments...)...)
	var packages []*goPackage
	for decoder := json.NewDecoder(bytes.NewReader(output)); err == nil && decoder.More(); {
		each := &goPackage{}
		err = decoder.Decode(each)
		packages = append(packages, each)
	}
	return packages, err
}

func goCommand(program string, arguments ...string) ([]byte, error) {
	command := exec.Command(program, arguments...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w", arguments[0], err)
	}
	return output, nil
}
