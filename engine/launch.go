package engine

// LaunchView holds what a given launch writes.
type LaunchView struct{}

func (d *Document) addLaunch(k *Kernel) {}
