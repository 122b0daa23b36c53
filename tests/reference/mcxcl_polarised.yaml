# What MCX-CL gives for the SLAB of tests/python/test_pmcx_polarised.py, from 3e5 photons on PoCL 3.1.
# Each row has I, Q, U and V of the detected photons, weighted and summed for a launched photon. The
# rows are for the light that goes up and then down, each times 1, cos 2 phi and sin 2 phi of its
# azimuth. No standard error is above 0.0007.
moments:
  - [0.1900, 0.0206, 0.0089, 0.0531]
  - [-0.0039, -0.0202, -0.0012, 0.0019]
  - [0.0089, 0.0066, -0.0073, 0.0095]
  - [0.4206, 0.0305, 0.0321, 0.2492]
  - [-0.0119, -0.0808, 0.0316, -0.0069]
  - [0.0377, 0.0382, 0.0844, 0.0304]
