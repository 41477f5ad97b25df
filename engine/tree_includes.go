package engine

import (
	"context"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"kernmap/engine/read/lex"
	"kernmap/engine/read/outline"
	"kernmap/engine/read/paste"
)

// includeGraph tells which files of a tree may include which, from their #include lines alone.
// It knows no macro and no include path, so it errs towards too many.
type includeGraph struct {
	tree Tree
	// byBase finds paths by their last name.
	byBase map[string][]string
	// scans holds a func() scan for each digest, and is shared with the other side.
	scans *sync.Map
	// defined gives the macros that any file or option defines.
	defined func() map[string]bool
}

// scan is what the graph keeps of a file.
type scan struct {
	includes []string
	// computed lists the macros that name an included file, and defined all that the file defines.
	computed, defined []string
	unreadable        bool
	// mentionsKernel says that a kernel's marker may be in it.
	mentionsKernel bool
}

func newIncludeGraph(tree Tree, scans *sync.Map) *includeGraph {
	g := &includeGraph{tree: tree, byBase: map[string][]string{}, scans: scans}
	for _, name := range slices.Sorted(maps.Keys(tree.Digests)) {
		g.byBase[path.Base(name)] = append(g.byBase[path.Base(name)], name)
	}
	g.defined = sync.OnceValue(g.findDefined)
	return g
}

func (g *includeGraph) findDefined() map[string]bool {
	defined := map[string]bool{}
	for word := range identifiers(strings.ReplaceAll(g.tree.Options.Define, "-D", " ")) {
		defined[word] = true
	}
	for _, name := range g.tree.includable() {
		for _, macro := range g.scan(name).defined {
			defined[macro] = true
		}
	}
	return defined
}

// includesAnything reports whether a file's lines do not tell what it includes. A macro that nothing defines names no file of the tree.
func (g *includeGraph) includesAnything(s scan) bool {
	return s.unreadable || slices.ContainsFunc(s.computed, func(macro string) bool { return macro == "" || g.defined()[macro] })
}

func isIncludable(name string) bool {
	language := outline.LanguageOf(name)
	return language == outline.Source || language == outline.Assembly || IsSourceFile(name)
}

func (t Tree) includable() []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(t.Digests)), func(name string) bool { return !isIncludable(name) })
}

var includeLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:/\*.*\*/\s*)?(?:#\s*include(?:_next)?|\.include)\b\s*(?:["<]([^">]+)[">]|(\w*))`)
})

func (g *includeGraph) scan(name string) scan {
	once, _ := g.scans.LoadOrStore(g.tree.Digests[name], sync.OnceValue(func() scan {
		text, err := g.tree.text(name)
		s := scan{unreadable: err != nil, mentionsKernel: err != nil || mentionsKernel(text)}
		for line := range strings.Lines(text) {
			if strings.Contains(line, "define") {
				s.defined = append(s.defined, definedIn(line)...)
			}
			if !strings.Contains(line, "include") {
				continue
			}
			switch match := includeLine().FindStringSubmatch(line); {
			case match == nil:
			case match[1] == "":
				s.computed = append(s.computed, match[2])
			default:
				s.includes = append(s.includes, strings.ReplaceAll(match[1], `\`, "/"))
			}
		}
		return s
	}))
	return once.(func() scan)()
}

// definedIn gives the macro of a #define line, and none for another line.
func definedIn(line string) []string {
	words := slices.Collect(identifiers(line))
	if len(words) < 2 || words[0] != "define" {
		return nil
	}
	return []string{strings.Clone(words[1])}
}

func mentionsKernel(text string) bool {
	return lex.HasAny(text, "__global", "__kernel", "kernel void", "kernel __attribute__", "(global)", "KERNEL", "GLOBAL", "amdhsa", "amdgpu_")
}

// text reads a file that is no binary.
func (t Tree) text(name string) (string, error) {
	file, err := t.Project.Files.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxText+1))
	if err != nil {
		return "", err
	}
	if len(data) > MaxText {
		return "", textTooLarge()
	}
	return paste.Decode(data)
}

// includers gives the names, and the files that may include one of them at any depth.
func (g *includeGraph) includers(names []string) []string {
	queue := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isIncludable(name) })
	if len(queue) == 0 {
		return names
	}
	files := g.tree.includable()
	users, found := map[string][]string{}, map[string]bool{}
	for i, s := range onEveryCore(context.Background(), files, g.scan) {
		for _, included := range s.includes {
			users[path.Base(included)] = append(users[path.Base(included)], files[i])
		}
		if g.includesAnything(s) {
			queue = append(queue, files[i])
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !found[name] {
			found[name] = true
			queue = append(queue, users[path.Base(name)]...)
		}
	}
	return slices.AppendSeq(slices.Clone(names), maps.Keys(found))
}

// candidates lists the files that an #include in a folder can mean.
func (g *includeGraph) candidates(folder, included string) []string {
	if beside := path.Join(folder, included); g.tree.Digests[beside] != "" {
		return []string{beside}
	}
	namesakes, tail := g.byBase[path.Base(included)], path.Clean("/"+included)
	// A folder that is listed as a file is a link, behind which any path can lie.
	if g.byBase[path.Base(path.Dir(included))] != nil {
		return namesakes
	}
	return slices.DeleteFunc(slices.Clone(namesakes), func(name string) bool { return !strings.HasSuffix("/"+name, tail) })
}

// headers lists all that a file may include. read has those that the source reader took, which settle a choice.
func (g *includeGraph) headers(name string, read []string) []string {
	if g.tree.Digests[name] == "" || !isIncludable(name) {
		return nil
	}
	found, seen := []string{name}, map[string]bool{name: true}
	add := func(names []string) {
		for _, header := range names {
			if !seen[header] && isIncludable(header) && g.tree.Digests[header] != "" {
				found, seen[header] = append(found, header), true
			}
		}
	}
	add(read)
	for i := 0; i < len(found); i++ { //nolint:intrange // found grows meanwhile
		for _, included := range g.scan(found[i]).includes {
			candidates := g.candidates(path.Dir(found[i]), included)
			if !slices.ContainsFunc(candidates, func(header string) bool { return slices.Contains(read, header) }) {
				add(candidates)
			}
		}
	}
	return slices.Sorted(slices.Values(found[1:]))
}
