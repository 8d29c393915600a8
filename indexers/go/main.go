// Command lode-go says what each name in the Go module of the current folder refers to.
//
// It reads a request, and writes one JSON value on each line: a header, then the documents. Their symbols are spelled
// as scip-go spells them, so that a graph has the same ids whichever of the two it was made from.
//
// It is compiled on the user's machine, and so may use only the standard library of Go 1.21.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// The paths of sources start at the module's folder, and have forward slashes.
type request struct {
	// Go is the path of the go command.
	Go string
	// Root holds all the modules of the repository.
	Root string
	// Listing is the file in which the packages are kept for the next run with the same Key.
	Listing, Key string
	Sources      []string
	// Before has the earlier text of each edited source. Without it, everything is indexed.
	Before map[string]string
}

type header struct {
	// Toolchain is set, and nothing follows, if this program has to be compiled with that version of Go.
	Toolchain string `json:"toolchain,omitempty"`
	// IsContained says that no declaration has changed. Only the edited sources follow then, and otherwise all do.
	IsContained bool `json:"isContained"`
}

// A list that is null is as it was before the edits.
type document struct {
	Path        string        `json:"path"`
	Occurrences []occurrence  `json:"occurrences"`
	Symbols     []information `json:"symbols"`
}

func main() {
	input := flag.String("request", "", "the file of the request")
	output := flag.String("output", "", "the file to write")
	flag.Parse()
	// Most of what a short run allocates stays in use. The collector waits until the heap has doubled, and counts this.
	ballast := make([]byte, 64<<20)
	if err := run(*input, *output); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
	runtime.KeepAlive(ballast)
}

func run(input, output string) error {
	var asked request
	if err := readJSON(input, &asked); err != nil {
		return err
	}
	file, err := os.Create(output)
	if err != nil {
		return err
	}
	// A buffered writer keeps its first error for Flush.
	buffer := bufio.NewWriterSize(file, 1<<16)
	encoder := json.NewEncoder(buffer)
	err = answer(asked, func(line any) { _ = encoder.Encode(line) })
	return errors.Join(err, buffer.Flush(), file.Close())
}

func answer(asked request, write func(line any)) error {
	folder, err := os.Getwd()
	if err != nil {
		return err
	}
	// The paths of files are absolute from here on.
	sources, before := map[string]string{}, map[string]string{}
	for _, name := range asked.Sources {
		sources[filepath.Join(folder, name)] = name
	}
	for name, text := range asked.Before {
		before[filepath.Join(folder, name)] = text
	}

	asked.Key += runtime.Version()
	var kept listing
	isKept := asked.Before != nil && readJSON(asked.Listing, &kept) == nil && kept.Key == asked.Key
	listed := &kept
	if !isKept || !kept.isCurrent(before) {
		if version, err := otherToolchain(asked.Go); version != "" || err != nil {
			write(header{Toolchain: version})
			return err
		}
		if listed, err = list(asked, folder); err != nil {
			return err
		}
	}

	work := everything(sources)
	if asked.Before != nil {
		work = affected(listed, &kept, sources, before)
	}
	write(header{IsContained: work.isContained})
	index(listed, work, sources, write)
	return nil
}

func index(listed *listing, work work, sources map[string]string, write func(line any)) {
	var packages []*goPackage
	for _, each := range listed.own() {
		if !work.isContained || work.touches(each) {
			packages = append(packages, each)
		}
	}
	checker := newChecker(listed, work.files)
	checker.parseAhead(packages)
	names := newNames(checker)
	var implementations *implementations
	if !work.isContained {
		// Naming a field may load more of a library, so this comes first.
		implementations = newImplementations(names, checker.libraries(packages))
	}

	var documents []document
	var declared [][]*declaration
	for _, each := range packages {
		checked := checker.check(each)
		for _, file := range checked.files {
			if !each.isHomeOf(file.path) {
				continue
			}
			if implementations != nil {
				implementations.add(file.declarations)
			}
			name, isSource := sources[file.path]
			if !isSource || (work.isContained && !work.files[file.path]) {
				continue
			}
			documents = append(documents, document{Path: name, Occurrences: names.occurrences(file, checked.info)})
			declared = append(declared, file.declarations)
		}
		checked.info = nil
	}
	if implementations != nil {
		implementations.match()
	}
	for at, each := range documents {
		if implementations != nil {
			each.Symbols = implementations.describe(declared[at])
		}
		write(each)
	}
}

func readJSON(path string, into any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}
