package preprocess

import (
	"strings"

	"kernmap/engine/read/source/token"
)

// Flags splits what a user types, such as "N=4 T=unsigned int -DFAST -USLOW", into a compiler's -D and -U flags.
func Flags(list string) []string {
	flags := definitions(list)
	for i, macro := range flags {
		if strings.HasPrefix(macro, "-U") {
			flags[i], _, _ = strings.Cut(macro, " ")
		} else {
			flags[i] = "-D" + strings.Replace(macro, " ", "=", 1)
		}
	}
	return flags
}

// applyFlag follows a -D or a -U.
func (p *preprocessor) applyFlag(flag string) {
	name, value, assigns := strings.Cut(flag[len("-D"):], "=")
	if !assigns {
		value = "1"
	}
	if strings.HasPrefix(flag, "-U") {
		delete(p.macros, name)
		p.undefined[name] = true
	} else {
		p.define(token.Scan(name + " " + value))
	}
}

// definitions spells each macro as #define does.
func definitions(list string) []string {
	if list == "" {
		return nil
	}
	var macros []string
	continues := false
	for _, field := range strings.Fields(strings.NewReplacer(";", " ", `"`, "", "'", "").Replace(list)) {
		field, flagged := strings.CutPrefix(strings.TrimSuffix(field, ","), "-D")
		flagged = flagged || strings.HasPrefix(field, "-U")
		name, value, assigns := strings.Cut(field, "=")
		words := token.Scan(name)
		switch {
		case field == "":
			continues = false
		case assigns && name != "":
			macros, continues = append(macros, name+" "+value), true
		case assigns && len(macros) > 0:
			last := &macros[len(macros)-1]
			*last, continues = strings.TrimSuffix(*last, " 1")+" "+value, true
		case continues && !flagged && (len(words) != 1 || !startsMacro(words[0], macros[len(macros)-1])):
			macros[len(macros)-1] += " " + field
		default:
			macros, continues = append(macros, name+" 1"), false
		}
	}
	return macros
}

// startsMacro tells the FAST of "N=4 FAST" from the int of "T=unsigned int".
func startsMacro(word token.Token, before string) bool {
	switch word.Text {
	case "char", "short", "int", "long", "float", "double", "unsigned", "const", "__int128":
		return false
	}
	last := before[strings.LastIndexByte(before, ' ')+1:]
	if last == "" || last == "struct" || last == "const" || strings.ContainsAny(last[len(last)-1:], "+-/<(") {
		return false
	}
	return word.Kind == token.Word
}
