static mut SUM: u32 = 0;

#[inline(never)]
fn inner() {
    for i in 0..1_000_000 {
        unsafe { std::ptr::write_volatile(std::ptr::addr_of_mut!(SUM), i) }
    }
}

fn outer() {
    for _ in 0..200 {
        inner()
    }
}

fn main() {
    outer()
}
