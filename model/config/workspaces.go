package config

import "go.yaml.in/yaml/v3"

// Workspace names several checkouts that open together.
type Workspace struct {
	Name string
	// Checkouts are directories, or patterns for them. They may start with ~.
	Checkouts []string
	At        Position
}

func (p *parser) workspaces(n *yaml.Node) {
	for name, value := range p.pairs(n) {
		w := Workspace{Name: name.Value, At: p.position(name)}
		for _, item := range p.list(value) {
			w.Checkouts = append(w.Checkouts, p.scalar(item))
		}
		if w.Checkouts == nil {
			p.fail(name, "workspace %q needs a list of checkouts, as in [~/src/etcd, ~/src/csi-*]", name.Value)
		}
		p.Workspaces = append(p.Workspaces, w)
	}
}
