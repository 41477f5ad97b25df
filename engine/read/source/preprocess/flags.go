package preprocess

import (
	"slices"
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
		switch {
		case field == "":
			continues = false
		case assigns && name != "":
			macros, continues = append(macros, name+" "+value), true
		case assigns && len(macros) > 0:
			last := &macros[len(macros)-1]
			*last, continues = strings.TrimSuffix(*last, " 1")+" "+value, true
		case continues && !flagged && !startsMacro(token.Scan(name), macros[len(macros)-1]):
			macros[len(macros)-1] += " " + field
		default:
			macros, continues = append(macros, name+" 1"), false
		}
	}
	return macros
}

// startsMacro tells the FAST of "N=4 FAST" from the int of "T=unsigned int".
func startsMacro(words []token.Token, before string) bool {
	if len(words) != 1 || words[0].Kind != token.Word {
		return false
	}
	last := before[strings.LastIndexByte(before, ' ')+1:]
	isUnfinished := slices.Contains([]string{"", "struct", "const"}, last) || strings.ContainsAny(last[len(last)-1:], "+-/<(")
	return !isUnfinished && !words[0].Is("char", "short", "int", "long", "float", "double", "unsigned", "const", "__int128")
}
