package people

import (
	"fmt"
	"slices"
	"testing"
)

func TestALoginIsComparedWithTheBusiestAccountsAndItsOwn(t *testing.T) {
	for _, accounts := range []int{maxComparedAccounts, maxComparedAccounts + 1} {
		p := new(person)
		for i := range accounts {
			p.accounts = append(p.accounts, &account{address: fmt.Sprint("agent", i, "@example.com"), person: p})
		}
		idlest := p.accounts[accounts-1]
		if got := slices.Contains(new(login).comparedAccounts(p), idlest); got != (accounts == maxComparedAccounts) {
			t.Errorf("of %d accounts: the idlest is compared with a stranger's login: %t", accounts, got)
		}
		if own := (&login{owner: idlest}); !slices.Contains(own.comparedAccounts(p), idlest) {
			t.Errorf("of %d accounts: the idlest is not compared with its own login", accounts)
		}
	}
}
