package templates

import "kernmap/engine"

func (in *Input) isCPlusPlus() bool { return in.kind().Has(engine.CPlusPlus) }

func (in *Input) choosesHost() bool { return in.Options.HostABI != "" || in.Options.Std != "" }

func (in *Input) hostMenu() menu { return in.menu("host-abi", "Host", plainEntries(engine.HostABIs)) }

func (in *Input) standardMenu() menu {
	return in.menu("std", "C++ version", plainEntries(engine.Standards()))
}

func plainEntries(values []string) []menuEntry {
	entries := make([]menuEntry, len(values))
	for i, value := range values {
		entries[i] = menuEntry{value: value, label: value}
	}
	return entries
}
