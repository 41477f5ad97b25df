package engine

import (
	"cmp"
	"strings"

	"kernmap/engine/answer/launch"
	"kernmap/engine/diag"
)

// LaunchView holds what a given launch writes.
type LaunchView struct {
	// Launch is nil where the options describe no launch, or an impossible one.
	Launch      *launch.Launch   `json:"launch,omitempty"`
	LaunchError *diag.Diagnostic `json:"-"`
	// Limits are what the kernel was compiled to assume of its launches.
	Limits launch.Limits `json:"-"`
}

// LaunchFault is why the launch that the options describe cannot run, or nil.
func (v *LaunchView) LaunchFault() error {
	if v.LaunchError == nil {
		return nil
	}
	return v.LaunchError
}

// WithoutLaunch gives the options that decide the layout alone.
func (o Options) WithoutLaunch() Options {
	o.Grid, o.Group, o.GridUnit, o.DynamicLDS, o.Values = "", "", "", "", ""
	return o
}

// launchAPI is the API for work-items that the input as a whole points to, or "".
func (d *Document) launchAPI() launch.API {
	api := d.Kind.row().api
	if api == "" && strings.Contains(d.Text, "__hip_cuid_") { // clang puts that symbol in every HIP module
		return launch.HIPExt
	}
	return api
}

// explicitGridUnit names the input's API, for a text that will lack the signs of it.
func (d *Document) explicitGridUnit() string {
	o := &d.Options
	chosen := o.GridUnit != "" && !strings.EqualFold(o.GridUnit, string(launch.Items))
	if chosen || o.Grid+o.Group == "" {
		return o.GridUnit
	}
	return cmp.Or(string(d.launchAPI()), o.GridUnit)
}

func (d *Document) addLaunch(k *Kernel) {
	o := &d.Options
	request := launch.Request{Grid: o.Grid, Group: o.Group, Unit: o.GridUnit, DynamicLDS: o.DynamicLDS, Values: o.Values}
	asked := !request.IsZero()
	if request.Grid+request.Group == "" {
		request.Grid, request.Group, request.Unit = k.logged.Grid, k.logged.Group, cmp.Or(k.logged.Unit, request.Unit)
	}
	request.DynamicLDS, request.Logged = cmp.Or(request.DynamicLDS, k.logged.DynamicLDS), k.logged.Logged
	if request.IsZero() {
		return
	}
	request.InputAPI = cmp.Or(d.launchAPI(), launch.APIOf(k.Layout))
	if k.scenario != nil {
		k.Limits = launch.LimitsOf(k.scenario.function)
	}
	var err error
	k.Launch, err = launch.Fill(k.Layout, request, k.Limits)
	switch {
	case err == nil:
	case asked:
		k.LaunchError = diag.From(err)
	default: // A log of a launch that failed still has its values.
		warning := diag.From(err)
		warning.Severity = diag.Warning
		k.Notes = append(k.Notes, warning)
		k.Launch, _ = launch.Fill(k.Layout, launch.Request{Logged: request.Logged, InputAPI: request.InputAPI}, k.Limits) // only sizes can be at fault
	}
}
