package templates

import (
	"slices"

	"kernmap/engine/layout"
	"kernmap/present"
)

// mainMenus lists the options that are always on show.
func (in *Input) mainMenus() []menu {
	menus := []menu{in.gpuMenu(), in.releaseMenu(), in.codeObjectMenu(), in.preloadMenu()}
	if run := in.runMenu(); run.entries != nil {
		menus = append(menus, run)
	}
	return menus
}

// otherMenus lists those under More.
func (in *Input) otherMenus() []menu {
	menus := []menu{in.osMenu(), in.kindMenu()}
	if in.isCPlusPlus() || in.choosesHost() {
		menus = append(menus, in.hostMenu(), in.standardMenu())
	}
	return menus
}

// rowMenus brings an option out from under More while it is assumed.
func (in *Input) rowMenus() (row, others []menu) {
	row = in.mainMenus()
	for _, m := range in.otherMenus() {
		if m.assumed {
			row = append(row, m)
		} else {
			others = append(others, m)
		}
	}
	return row, others
}

func (in *Input) assumes(option string) bool {
	k := in.heading()
	return k != nil && slices.ContainsFunc(k.Assumptions, func(a layout.Assumption) bool { return a.Option == option && !a.Minor })
}

// lastAssumed gives the index of the menu that closes the outline, or -1.
func lastAssumed(menus []menu) int {
	for i, m := range slices.Backward(menus) {
		if m.assumed {
			return i
		}
	}
	return -1
}

func anyChosen(menus []menu) bool {
	return slices.ContainsFunc(menus, func(m menu) bool { return m.chosen != "" })
}

// speaksForItself says that a value such as "gfx942" or "v6" needs no label beside it.
func (m menu) speaksForItself() bool {
	return m.hasValue && (m.name == "cpu" || m.name == "code-object")
}

func (m menu) title() string {
	if m.origin == "" {
		return m.label
	}
	return m.label + present.Separator + present.OriginName(m.origin)
}
