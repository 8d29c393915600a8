package main

import (
	"crypto/sha256"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A package that could not be fetched is looked for again after this long.
const retryAfter = 10 * time.Minute

type stamp struct {
	Size, Time int64
	// Opening stands for a source up to the end of its imports, which is all that decides its place in a listing.
	Opening string `json:",omitempty"`
}

// watch notes what the listing follows from.
func (l *listing) watch(root, folder string) {
	l.Watched = []string{folder}
	if workspace := os.Getenv("GOWORK"); filepath.IsAbs(workspace) {
		l.Watched = append(l.Watched, workspace, filepath.Join(filepath.Dir(workspace), "vendor"))
	}
	for _, each := range l.Packages {
		if each.IsLocal && !slices.Contains(l.Watched, each.Module.Dir) {
			l.Watched = append(l.Watched, each.Module.Dir)
		}
	}
	l.Stamps = stampsIn(l.Watched)
	for path, stamp := range l.Stamps {
		// A vendored library is compiled, so any change of it counts.
		if strings.HasSuffix(path, ".go") && !isVendored(strings.TrimPrefix(path, root)) {
			stamp.Opening = openingOf(path)
			l.Stamps[path] = stamp
		}
	}
}

// isCurrent says whether the go command would still give this listing.
func (l *listing) isCurrent(edited map[string]string) bool {
	stamps := stampsIn(l.Watched)
	if len(stamps) != len(l.Stamps) {
		return false
	}
	for path, now := range stamps {
		old, isKnown := l.Stamps[path]
		_, isEdited := edited[path]
		isTouched := isEdited || old.Size != now.Size || old.Time != now.Time
		if !isKnown || (isTouched && (old.Opening == "" || old.Opening != openingOf(path))) {
			return false
		}
	}
	for _, each := range l.Packages {
		if each.Dir == "" && time.Since(l.MadeAt) > retryAfter {
			return false
		}
		// The go command trims its cache, and users clean it.
		if each.Export != "" && !exists(each.Export) {
			return false
		}
	}
	return true
}

func stampsIn(roots []string) map[string]stamp {
	stamps := map[string]stamp{}
	for _, root := range roots {
		// What cannot be read has no stamp.
		_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
			name := filepath.Base(path)
			if !strings.HasSuffix(name, ".go") && !strings.HasPrefix(name, "go.") && name != "modules.txt" {
				return nil
			}
			if info, err := os.Stat(path); err == nil && !info.IsDir() {
				stamps[path] = stamp{Size: info.Size(), Time: info.ModTime().UnixNano()}
			}
			return nil
		})
	}
	return stamps
}

// openingOf is empty if the opening has an error, as there is no telling then what the go command makes of it.
func openingOf(path string) string {
	text, _ := os.ReadFile(path)
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, path, text, parser.ImportsOnly|parser.SkipObjectResolution)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(text[:positions.File(file.Package).Offset(file.End())]))[:24]
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
