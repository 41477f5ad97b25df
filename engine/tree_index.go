package engine

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"kernmap/engine/read/lex"
	"kernmap/engine/read/outline"
	"kernmap/engine/read/walk"
	"kernmap/internal/parallel"
)

// index tells which files of a tree may include which, from their #include lines alone, and what each declares.
// It knows no macro and no include path, so it errs towards too many. It is safe for concurrent use.
type index struct {
	Tree
	// byBase finds paths by their last name, and includable lists those of source and assembly.
	byBase     map[string][]string
	includable []string
	// cache is shared with the other side, where most files are the same.
	cache *sync.Map
}

func newIndex(tree Tree, cache *sync.Map) *index {
	x := &index{Tree: tree, byBase: map[string][]string{}, cache: cache}
	for _, name := range slices.Sorted(maps.Keys(tree.Digests)) {
		base := path.Base(includedAs(name))
		x.byBase[base] = append(x.byBase[base], name)
		if isIncludable(name) {
			x.includable = append(x.includable, name)
		}
	}
	return x
}

func isIncludable(name string) bool {
	language := outline.LanguageOf(name)
	return language == outline.Source || language == outline.Assembly || IsSourceFile(name)
}

// includedAs gives the name of the header that a build makes of a template such as config.h.in.
func includedAs(name string) string { return strings.TrimSuffix(name, ".in") }

// cached works a value out once for each key.
func cached[V any](x *index, work func() V, key [4]any) V {
	once, _ := x.cache.LoadOrStore(key, sync.OnceValue(work))
	return once.(func() V)()
}

// scan is what a file's lines tell.
type scan struct {
	includes []string
	// computed lists the macros that name an included file, and defined all that the file defines.
	computed, defined []string
	unreadable        bool
	// mentionsKernel says that a kernel's marker may be in it.
	mentionsKernel bool
}

var directiveLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:/\*.*\*/\s*)?[#.]\s*(include|define)(?:_next)?\b\s*(?:["<]([^">]+)[">]|(\w*))`)
})

func (x *index) scan(name string) scan {
	return cached(x, func() scan {
		text, err := x.text(name)
		s := scan{unreadable: err != nil}
		s.mentionsKernel = lex.HasAny(text, "__global", "__kernel", "kernel void", "kernel __attribute__", "(global)", "KERNEL", "GLOBAL", "amdhsa", "amdgpu_")
		for line := range strings.Lines(text) {
			if !lex.HasAny(line, "include", "define") {
				continue
			}
			switch match := directiveLine().FindStringSubmatch(strings.Clone(line)); {
			case match == nil:
			case match[1] == "define":
				s.defined = append(s.defined, match[3])
			case match[2] == "":
				s.computed = append(s.computed, match[3])
			default:
				s.includes = append(s.includes, strings.ReplaceAll(match[2], `\`, "/"))
			}
		}
		return s
	}, [4]any{"scan", x.Digests[name]})
}

// includesAnything reports whether a file's lines do not tell what it includes. A macro that nothing defines names no file of the tree.
func (x *index) includesAnything(name string) bool {
	return x.scan(name).unreadable || slices.ContainsFunc(x.scan(name).computed, x.mayDefine)
}

func (x *index) mayDefine(macro string) bool {
	return cached(x, func() bool {
		defines := func(name string) bool { return slices.Contains(x.scan(name).defined, macro) }
		return strings.Contains(x.Options.Define, macro) || slices.ContainsFunc(x.includable, defines)
	}, [4]any{"macro", x, macro})
}

// words has all that a file mentions.
func (x *index) words(name string) map[string]bool {
	return cached(x, func() map[string]bool {
		text, _ := x.text(name) // outline answers for what cannot be read
		words := map[string]bool{}
		for word := range strings.FieldsFuncSeq(text, lex.EndsWord) {
			words[word] = true
		}
		return words
	}, [4]any{"words", x.Digests[name]})
}

// outline reads a header in its includer's language. The result is shared, and must not be changed.
// That of a header which cannot be read differs whenever the header does.
func (x *index) outline(name string, language outline.Language) *outline.File {
	digest := x.Digests[name]
	return cached(x, func() *outline.File {
		text, err := x.text(name)
		if err != nil && digest != "" && language != outline.Other {
			return &outline.File{Name: name, Declarations: []outline.Declaration{{Role: outline.Setting, Name: name, Text: digest}}}
		}
		return outline.Read(name, text, language)
	}, [4]any{"outline", digest, name, language})
}

// text reads a file that is no binary.
func (t Tree) text(name string) (string, error) {
	content, file, err := walk.Open(t.Project.Files, name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return ReadText(content)
}

// includers gives the names, and the files that may include one of them at any depth.
func (x *index) includers(names []string) []string {
	queue := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return outline.LanguageOf(name) == outline.Prose || isBuildProduct(name) })
	if len(queue) == 0 {
		return names
	}
	users, found := map[string][]string{}, map[string]bool{}
	for i, s := range parallel.Map(context.Background(), x.includable, x.scan) {
		for _, included := range s.includes {
			users[path.Base(included)] = append(users[path.Base(included)], x.includable[i])
		}
		if x.includesAnything(x.includable[i]) {
			queue = append(queue, x.includable[i])
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !found[name] {
			found[name] = true
			queue = append(queue, users[path.Base(includedAs(name))]...)
		}
	}
	return slices.AppendSeq(slices.Clone(names), maps.Keys(found))
}

// candidates lists the files that an #include in a folder can mean.
func (x *index) candidates(folder, included string) []string {
	if beside := path.Join(folder, included); x.Digests[beside] != "" {
		return []string{beside}
	}
	namesakes, tail := x.byBase[path.Base(included)], path.Clean("/"+included)
	// A folder that is listed as a file is a link, behind which any path can lie.
	if x.byBase[path.Base(path.Dir(included))] != nil {
		return namesakes
	}
	return slices.DeleteFunc(slices.Clone(namesakes), func(name string) bool { return !strings.HasSuffix("/"+includedAs(name), tail) })
}

// headers lists all that a file may include. read has those that the source reader took, which settle a choice.
func (x *index) headers(name string, read []string) []string {
	if x.Digests[name] == "" || !isIncludable(name) {
		return nil
	}
	found, seen := []string{name}, map[string]bool{name: true}
	add := func(names []string) {
		for _, header := range names {
			if !seen[header] && x.Digests[header] != "" {
				found, seen[header] = append(found, header), true
			}
		}
	}
	add(read)
	for i := 0; i < len(found); i++ { //nolint:intrange // found grows meanwhile
		for _, included := range x.scan(found[i]).includes {
			candidates := x.candidates(path.Dir(found[i]), included)
			if !slices.ContainsFunc(candidates, func(header string) bool { return slices.Contains(read, header) }) {
				add(candidates)
			}
		}
	}
	return slices.Sorted(slices.Values(found[1:]))
}
