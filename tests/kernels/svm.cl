// An SVM pointer may be passed from the middle of its allocation, all of which is the object.
//@ needs: svm

//@ test middle: middle 1 p=iota[8, 1]:svm+2 n=6
//@ expect: p={8, 2, 3, 4, 5, 6, 7, 8}
kernel void middle(global int *p, int n)
{
    p[4 - n] = p[n - 1];
    p[n] = 1; //@ here: bounds write "8 x int (32 bytes)"
    p[3 - n] = 1; //@ here: bounds write
}

// Here and not with the other arrays, because rusticl, which has no SVM, dies of such a member.
typedef struct {
    int length;
    int data[];
} flexible;

//@ test trailing: trailing 1 p=(int)iota[4, 1]:svm n=3
//@ expect: p={1, 2, 3, 0}
kernel void trailing(global flexible *p, int n)
{
    p->data[n - 1] = 0;
    p->data[n] = 0; //@ here: bounds write
}
