package search

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/google/shlex"

	"kernmap/engine/diag"
)

// Flags are those of a compiler's command line that bear on a layout. Nothing else of it is kept, and it is never run.
type Flags struct {
	// Folders are those of -I and its relatives, and Forced the headers of -include, as the command's folder resolves them.
	Folders, Forced []string
	// Macros has each -D and -U in order, as one word with its flag.
	Macros []string
	// Std is the value of -std, and GPUs those of --offload-arch.
	Std  string
	GPUs []string
	// Windows says that the host is Windows.
	Windows bool
	// Unmodelled are flags that change sizes in ways that only a compiler follows.
	Unmodelled []string
}

// Commands is a compile_commands.json. It is safe for concurrent use.
type Commands struct {
	files []string
	flags map[string]func() Flags
}

// ReadCommands reads a compilation database. locate turns its paths, which are absolute or from its own folder, into those of a Tree.
func ReadCommands(data []byte, locate func(name string) string) (*Commands, error) {
	var entries []struct {
		Directory, File, Command string
		Arguments                []string
	}
	if json.Unmarshal(data, &entries) != nil {
		// The decoder's message would quote the file.
		return nil, diag.Errorf(diag.BadCommands, "the file is no list of compile commands in JSON").
			Try("CMake writes one with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON.")
	}
	c := &Commands{flags: map[string]func() Flags{}}
	for _, e := range entries {
		within := func(name string) string {
			if isAbsolute(name) {
				return locate(name)
			}
			return locate(path.Join(e.Directory, name))
		}
		file := within(e.File)
		if c.flags[file] != nil {
			continue
		}
		c.files = append(c.files, file)
		c.flags[file] = func() Flags {
			if e.Arguments != nil {
				return readFlags(e.Arguments, within)
			}
			words, _ := shlex.Split(e.Command) // with a quote left open, the words before it still count
			return readFlags(words, within)
		}
	}
	return c, nil
}

func isAbsolute(name string) bool { return path.IsAbs(name) || len(name) > 2 && name[1] == ':' }

// For gives a file's flags, and the file whose command they are from. One without a command, as a header is,
// borrows from the file of the same stem beside it, or else from another in its folder or the nearest above.
func (c *Commands) For(file string) (flags Flags, lender string) {
	if c.flags[file] != nil {
		return c.flags[file](), file
	}
	stem := func(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
	best := 0
	for _, other := range c.files {
		folder := path.Dir(other)
		if folder != "." && !strings.HasPrefix(file, folder+"/") {
			continue
		}
		score := 4 * len(path.Join("/", folder))
		if stem(other) == stem(file) {
			score += 2
		}
		if slices.Contains([]string{".cu", ".hip"}, path.Ext(other)) {
			score++
		}
		if score > best {
			best, lender = score, other
		}
	}
	if lender == "" {
		return Flags{}, ""
	}
	return c.flags[lender](), lender
}

// valueFlags take a value, in the same word or the next.
var valueFlags = []string{
	"-I", "-iquote", "-isystem", "-idirafter", "-include", "-D", "-U", "-std", "--std", "--offload-arch", "--amdgpu-target", "--cuda-gpu-arch", "--target", "-target",
}

func readFlags(words []string, within func(string) string) (f Flags) {
	var quoteFolders, systemFolders []string
	for i := 1; i < len(words); i++ {
		word := words[i]
		if slices.Contains([]string{"-fshort-enums", "-fshort-wchar", "-fpack-struct", "-mms-bitfields"}, strings.TrimRight(word, "=0123456789")) {
			f.Unmodelled = append(f.Unmodelled, word)
		}
		known := slices.IndexFunc(valueFlags, func(flag string) bool { return strings.HasPrefix(word, flag) })
		if known < 0 {
			continue
		}
		flag := valueFlags[known]
		value := strings.TrimPrefix(word[len(flag):], "=")
		if word == flag && i+1 < len(words) {
			i++
			value = words[i]
		}
		switch flag {
		case "-I":
			f.Folders = append(f.Folders, within(value))
		case "-iquote":
			quoteFolders = append(quoteFolders, within(value))
		case "-isystem", "-idirafter":
			systemFolders = append(systemFolders, within(value))
		case "-include":
			if IsSource(value) {
				f.Forced, quoteFolders = append(f.Forced, value), append(quoteFolders, within("."))
			}
		case "-D", "-U":
			if value != "" {
				f.Macros = append(f.Macros, flag+value)
			}
		case "-std", "--std":
			f.Std = value
		case "--target", "-target":
			f.Windows = strings.HasSuffix(value, "msvc")
		case "--offload-arch", "--amdgpu-target", "--cuda-gpu-arch":
			for gpu := range strings.SplitSeq(value, ",") {
				gpu, _, _ = strings.Cut(gpu, ":")
				f.GPUs = append(f.GPUs, gpu)
			}
		}
	}
	f.Folders = slices.Concat(quoteFolders, f.Folders, systemFolders)
	return f
}
