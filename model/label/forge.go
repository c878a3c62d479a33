package label

import (
	"cmp"
	"strings"

	"mergelog/model/text"

	"mergelog/model"
)

// forgeFamilies are the words and letters that projects put before a label's value.
var forgeFamilies = map[string]string{
	"sig": "sig", "area": "area", "a": "area", "component": "area", "comp": "area", "module": "area", "scope": "area", "topic": "area",
	"kind": "kind", "type": "kind", "category": "kind", "c": "kind", "team": "team",
}

// kindSpellings names a kind as Prow would, so that kind:bug means the same in every repository.
var kindSpellings = map[string]string{
	"bug": "bug", "bugs": "bug", "bugfix": "bug", "bug-fix": "bug", "fix": "bug", "defect": "bug",
	"feature": "feature", "feat": "feature", "enhancement": "feature", "new-feature": "feature", "feature-request": "feature",
	"documentation": "docs", "docs": "docs", "doc": "docs", "cleanup": "cleanup", "regression": "regression",
}

var (
	forgeLabel  = text.Pattern(`^([a-z]+)(?: *(?:/|::?) *|(-))(.+)$`)
	actionLabel = text.Pattern(`(?i)(^|[^a-z-])(release-note-)?(action[- ]required|breaking([- ]changes?)?)\W*$`)
)

// FromForge returns the labels that a forge's names stand for, and whether one of them announces a breaking change.
func FromForge(names []string) (labels []model.Label, actionRequired bool) {
	for _, name := range names {
		if filed := forgeName(name); filed != "" {
			labels = with(labels, model.Label{Name: filed, Source: model.FromForge, Evidence: `"` + name + `" on the forge`})
		}
		actionRequired = actionRequired || actionLabel().MatchString(name) && !strings.HasPrefix(strings.ToLower(name), "no")
	}
	return labels, actionRequired
}

func forgeName(name string) string {
	name = strings.ToLower(strings.Join(strings.Fields(name), " "))
	bare := strings.TrimSpace(withoutEmoji(name))
	found := forgeLabel().FindStringSubmatch(bare)
	// Only a lone letter takes a hyphen, as in Rust's "A-parser": "type-checker" is a name.
	isHyphenated := found != nil && found[2] != "" && len(found[1]) > 1 && found[1] != "sig"
	if found == nil || forgeFamilies[found[1]] == "" || isHyphenated {
		if kind := kindSpellings[slug(bare)]; kind != "" {
			return "kind/" + kind
		}
		return name
	}
	family, value := forgeFamilies[found[1]], slug(found[3])
	if family == "kind" && !strings.HasPrefix(name, "kind/") {
		value = cmp.Or(kindSpellings[value], value)
	}
	if value == "" {
		return name
	}
	return family + "/" + value
}

var emoji = text.Pattern(`^(?::[a-z0-9_+-]+:|[\p{So}\x{fe0f}\x{200d}])+| ?(?::[a-z0-9_+-]+:|[\p{So}\x{fe0f}\x{200d}])+$`)

func withoutEmoji(s string) string { return emoji().ReplaceAllString(s, "") }
