package assembly

import (
	"fmt"
	"strconv"
	"strings"

	"kernmap/engine/read/isa"
	"kernmap/engine/read/stated"
	"kernmap/engine/target"
)

// Write spells a kernel's facts as text that Read gives the same layout for. The code is lines of instructions, or empty.
func Write(k *stated.Kernel, code string) string {
	var out strings.Builder
	writeTarget(&out, k)
	if code != "" {
		writeEntry(&out, k)
		out.WriteString(code)
	}
	if k.Descriptor != nil {
		writeDescriptor(&out, k)
	}
	if k.Metadata != nil {
		writeMetadata(&out, k.Metadata)
	}
	if k.Condition != "" {
		out.WriteString(".endif\n")
	}
	return out.String()
}

// FirstCodeLine is the line at which Write puts the code.
func FirstCodeLine(k *stated.Kernel) int {
	var out strings.Builder
	writeTarget(&out, k)
	writeEntry(&out, k)
	return strings.Count(out.String(), "\n") + 1
}

func writeTarget(out *strings.Builder, k *stated.Kernel) {
	if k.TargetID != "" {
		fmt.Fprintf(out, ".amdgcn_target \"%s\"\n", triple(k.TargetID))
	}
	if k.CodeObject != 0 {
		fmt.Fprintf(out, ".amdhsa_code_object_version %d\n", k.CodeObject)
	}
	if k.Condition != "" {
		fmt.Fprintf(out, ".ifdef %s\n", k.Condition)
	}
}

func writeEntry(out *strings.Builder, k *stated.Kernel) {
	out.WriteString("\n; Only the instructions that bear on the arguments, without their modifiers.\n")
	out.WriteString(quote(k.Symbol) + ":\n")
	if gpu, _ := target.FindGPU(k.Target()); k.HasPrologue(gpu) {
		fmt.Fprintf(out, "  .fill %d, 4, %s ; in place of the prologue for firmware without preloading\n", isa.PrologueSize/4, nop)
	}
}

func triple(targetID string) string { return "amdgcn-amd-amdhsa--" + targetID }

func writeDescriptor(out *strings.Builder, k *stated.Kernel) {
	gpu, _ := target.FindGPU(k.Target())
	fmt.Fprintf(out, "\n.amdhsa_kernel %s\n", quote(k.Symbol))
	for i, v := range k.Descriptor {
		directive := stated.Directive(i)
		name := directive.String()
		if directive == stated.Scratch && gpu.Has(target.ArchitectedFlatScratch) {
			name = stated.ArchitectedScratch
		}
		switch {
		case v.Same(directive.Default()):
		case v.Known:
			fmt.Fprintf(out, "  %s %d\n", name, v.N)
		default:
			fmt.Fprintf(out, "  %s %s\n", name, v.DependsOn)
		}
	}
	out.WriteString(".end_amdhsa_kernel\n")
}

func writeMetadata(out *strings.Builder, m *stated.Metadata) {
	out.WriteString("\n.amdgpu_metadata\n")
	if m.TargetID != "" {
		fmt.Fprintf(out, "%s: %s\n", stated.TargetKey, quote(triple(m.TargetID)))
	}
	if m.Version != [2]int{} {
		fmt.Fprintf(out, "%s: [%d, %d]\n", stated.VersionKey, m.Version[0], m.Version[1])
	}
	keys := append(spellKeys(m.Keys()), stated.ArgumentsKey+":")
	fmt.Fprintf(out, "%s:\n- %s\n", stated.KernelsKey, strings.Join(keys, "\n  "))
	for i := range m.Arguments {
		fmt.Fprintf(out, "  - {%s}\n", strings.Join(spellKeys(m.Arguments[i].Keys()), ", "))
	}
	out.WriteString(".end_amdgpu_metadata\n")
}

func spellKeys(keys []stated.Key) []string {
	var spelled []string
	for _, key := range keys {
		text := ""
		switch field := key.Field.(type) {
		case *string:
			text = *field
		case *bool:
			if *field {
				text = "true"
			}
		case *stated.Value:
			text = field.DependsOn
			if field.Known {
				text = strconv.Itoa(field.N)
			}
		case *[]int:
			if len(*field) > 0 {
				spelled = append(spelled, key.Name+": "+strings.ReplaceAll(fmt.Sprint(*field), " ", ", "))
			}
		}
		if text != "" {
			spelled = append(spelled, key.Name+": "+quote(text))
		}
	}
	return spelled
}

// quote leaves a plain name as it is. Go's escapes are YAML's too, and keep the text to ASCII.
func quote(text string) string {
	if text != "" && !strings.ContainsAny(text[:1], `".`) && leadingSymbol(text) == text {
		return text
	}
	return strconv.QuoteToASCII(text)
}
