package triton

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// CodeExtensions are those of the files that fix a layout, best first: the code object is what runs.
var CodeExtensions = []string{".hsaco", ".amdgcn", ".llir"}

// mlirExtensions are those of the files with names. Gluon has no .ttir, and in the .source a descriptor is not split yet.
var mlirExtensions = []string{".ttir", ".ttgir", ".source"}

// maxFile bounds each file that is read beside a kernel.
const maxFile = 16 << 20

// IsCode reports whether a name is that of a file that fixes a layout.
func IsCode(name string) bool { return slices.Contains(CodeExtensions, path.Ext(name)) }

// IsCompanion reports whether a name is that of another file in a kernel's folder.
func IsCompanion(name string) bool {
	return path.Ext(name) == ".json" || slices.Contains(mlirExtensions, path.Ext(name))
}

// Stem is the path that all of a kernel's files start with.
func Stem(name string) string {
	base := strings.TrimPrefix(path.Base(name), "__grp__")
	return path.Join(path.Dir(name), strings.TrimSuffix(base, path.Ext(base)))
}

// IsRepeat reports whether a file holds a kernel of Triton's that a better file beside it holds too.
func IsRepeat(name string, exists func(name string) bool) bool {
	rank := slices.Index(CodeExtensions, path.Ext(name))
	if rank <= 0 {
		return false
	}
	beside := func(extension string) bool { return exists(Stem(name) + extension) }
	return slices.ContainsFunc(CodeExtensions[:rank], beside) && (beside(".json") || slices.ContainsFunc(mlirExtensions, beside))
}

// readFile gives "" for a file that is missing, unreadable or too large: the kernel opens without it.
func readFile(files fs.FS, name string) string {
	if info, err := fs.Stat(files, name); err != nil || !info.Mode().IsRegular() || info.Size() > maxFile {
		return ""
	}
	data, _ := fs.ReadFile(files, name)
	return string(data)
}
